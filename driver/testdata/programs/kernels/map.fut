-- Maps and scatters over n points. Each entry counts the wrong elements.
-- ==
-- entry: nested own_memory scattered scattered_rows units
-- input { 0i64 } output { 0i64 }
-- input { 1i64 } output { 0i64 }
-- input { 255i64 } output { 0i64 }
-- input { 257i64 } output { 0i64 }
-- input { 9001i64 } output { 0i64 }

def count [n] (wrong: [n]bool) = i64.sum (map i64.bool wrong)

entry nested n =
  let xs = opaque (flatten_3d (opaque (tabulate_3d 3 n 2 (\a b c -> (a * n + b) * 2 + c))))
  in count (map2 (!=) xs (indices xs))

-- Each thread updates an array whose size is not known until run time, and swaps
-- two variables of a loop.
entry own_memory n =
  let size = n % 5 + 2
  let row i =
    (loop (xs, a, b) = (replicate size i, 1, 2) for j in 1..<size do
       (xs with [j] = xs[j - 1] + a, b, a)).0
  let xs = opaque (tabulate n row)
  in count (tabulate n (\i -> xs[i, size - 1] != i + (size - 1) + (size - 1) / 2))

entry scattered n =
  let xs = scatter (replicate n (-1)) (tabulate (n + 2) (\i -> n - i)) (iota (n + 2))
  in count (tabulate n (\i -> xs[i] != n - i))

entry scattered_rows n =
  let xs = scatter (replicate n [0, 0, 0]) (tabulate n (* 2)) (tabulate n (\i -> [i, 1, -i]))
  in count (tabulate n (\i -> xs[i, 0] - xs[i, 2] + xs[i, 1] != (if i % 2 == 0 then i + 1 else 0)))

entry units n =
  let (nothing, xs) = unzip (scan (\(_, a) (_, b) -> ((), a + b)) ((), 0) (opaque (replicate n ((), 1))))
  in count (map2 (\() i -> xs[i] != i + 1) (opaque nothing) (iota n))

-- A hundred branches, each in the last, are more than lavapipe can nest.
-- ==
-- entry: many_cases
-- input { [99i64, 0i64, 57i64, 100i64] } output { [57i64, 99i64, 57i64, -1i64] }

entry many_cases [n] (xs: [n]i64) =
  let pick x =
    let one k (rest: i64 -> i64) = if x == k then xs[k * 2 % n] else rest (k + 1)
    let five k rest = one k (\k -> one k (\k -> one k (\k -> one k (\k -> one k rest))))
    let twenty k rest = five k (\k -> five k (\k -> five k (\k -> five k rest)))
    in twenty 0 (\k -> twenty k (\k -> twenty k (\k -> twenty k (\k -> twenty k (\_ -> -1)))))
  in map pick xs
