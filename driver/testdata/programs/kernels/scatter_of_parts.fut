-- Scatters of concatenations, which become several writes at each point. Each is checked against a loop.
-- ==
-- entry: butterflies batched ragged thirds
-- input { 0i64 } output { true }
-- input { 1i64 } output { true }
-- input { 19i64 } output { true }
-- compiled no_oclgrind input { 300i64 } output { true }

-- The parts are not as long as the destination says.
-- ==
-- entry: miscounted
-- input { 5i64 } error: cannot match

def noise (i: i64) : i64 = (i * 2654435761 >> 7) & 0xfff

def stage [n] (xs: [n]i64) (j: i64) = (2 * j, xs[j] + xs[j + n / 2], 2 * j + 1, xs[j] - xs[j + n / 2])

def stages [n] (xs: [n]i64) : [n]i64 =
  (loop (from, to) = (copy xs, replicate n 0) for _i < 3 do
     let (is, sums, js, differences) = unzip4 (tabulate (n / 2) (stage from))
     in (scatter to (is ++ js :> [n]i64) (sums ++ differences :> [n]i64), from)).0

def in_turn [n] (xs: [n]i64) : [n]i64 =
  loop xs for _i < 3 do
    loop ys = replicate n 0 for j < n / 2 do
      let (i, sum, k, difference) = stage xs j
      in ys with [i] = sum with [k] = difference

def agrees (n: i64) (seed: i64) =
  let xs = tabulate (2 * n) (\i -> noise (i + seed))
  in and (map2 (==) (stages xs) (in_turn xs))

entry butterflies (n: i64) = agrees n 0

entry batched (n: i64) = and (tabulate 7 (agrees n))

entry ragged (n: i64) = and (tabulate (i64.min n 9) (\k -> agrees (k * k) k))

-- The values are no concatenation, and some indices are out of range.
entry thirds (n: i64) =
  let part k = tabulate n (\i -> 3 * i + k)
  let written = scatter (replicate (3 * n) (-1)) (part (-1) ++ part 0 ++ part 1) (iota (n + n + n))
  in and (tabulate (3 * n) (\i -> written[i] == if i == 3 * n - 1 then -1 else (i + 1) % 3 * n + (i + 1) / 3))

entry miscounted (n: i64) = stages (iota n)
