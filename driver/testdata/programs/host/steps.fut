-- Loops whose steps are small, so that one workgroup runs each.
-- ==
-- entry: mixed until_settled triangle gathered gradient rows exchanged
-- input { 0i64 3i64 } auto output
-- input { 7i64 5i64 } auto output
-- input { 5i64 41i64 } auto output

-- ==
-- entry: failing
-- input { 6i64 40i64 9i64 } auto output
-- input { 6i64 40i64 3i64 } error: Index \[40\] out of bounds for array of shape \[40\]

#[noinline]
def put [n] (log: *[n]i64) (at: i64) (xs: []i64) : *[n]i64 = scatter log (map (+ at) (indices xs)) xs

-- Every kind of step, a call, arrays that change places, and a branch between arrays.
entry mixed (trips: i64) (d: i64) =
  let (a, b, log, bins) =
    loop (a, b, log, bins) = (iota d, replicate d 1, replicate 100 0, replicate 7 0f32) for t < i32.i64 trips do
      let sums = scan (+) (0 : i64) (if a[0] % 2 == 0 then a else b)
      let top = i64.maximum sums + i64.i32 t
      let next = map (\x -> (x + top) % 101) (rotate 1 sums)
      in (b, next, put log (top % 50) next, reduce_by_index bins (+) 0 (map (% 9) next) (map f32.i64 a))
  in (a, b, log, bins)

-- Its threads need memory of their own.
entry until_settled (limit: i64) (d: i64) =
  loop (v, rounds) = (map (* 37) (iota d), 0) while rounds < limit && any (> 3) v do
    (tabulate d (\i -> (loop own = copy v for k < i % 3 do own with [(i + k) % d] = own[k] / 2)[d - 1 - i] / 2), rounds + 1)

-- The widths follow the index of the loop.
entry triangle (trips: i64) (d: i64) =
  loop xs = iota d for k < i64.min trips d do
    let rest = scan (+) 0 (map (% 13) xs[k:])
    let xs[k:] = rest
    in xs with [0] = i64.sum xs[:k]

-- The widths come from the data.
entry gathered (trips: i64) (d: i64) =
  loop (xs, total) = (iota d, 0) for t < trips do
    let kept = filter (\x -> (x + t) % 3 != 0) xs
    let weight = i64.sum (scan (+) 0 kept)
    in (map (\x -> (x * 5 + weight) % 103) xs, total + length kept)

-- A tape, and an accumulator.
entry gradient (trips: i64) (d: i64) =
  let run (w: [d]f32) =
    f32.sum (loop h = replicate d 1 for t < trips do tabulate d (\i -> h[(i * i + t) % d] * w[(i + t) % d] + 0.5))
  in vjp run (tabulate d (\i -> f32.i64 (i % 4) / 4)) 1

-- The loop comes to the host from under a map.
entry rows (trips: i64) (d: i64) =
  tabulate 2 (\row -> loop xs = iota d for t < trips do if (xs[t % d] + row) % 2 == 0 then scatter xs (iota (d / 2)) (map (+ t) (iota (d / 2))) else xs)

entry failing (trips: i64) (d: i64) (bad: i64) =
  loop xs = iota d for t < trips do
    let ys = tabulate d (\i -> xs[if t == bad && i == 7 then d else i])
    let count = ys[7] % d
    in map (+ i64.sum ys[:count] % 5) ys

-- Long arrays change places, and a grid is written through its flat form.
entry exchanged (trips: i64) (d: i64) =
  loop (a, b, grid) = (iota (d + 9), replicate (d + 9) 1, replicate 3 (iota d)) for t < trips do
    let b = scatter b [t, t + 2] [a[t] + 1, grid[1, 0]]
    let grid = unflatten (scatter (flatten grid) (tabulate 3 (\j -> (t - 1) * d - j)) (replicate 3 b[t]))
    in (b, a, unflatten (flatten grid with [(t * 5) % (3 * d)] = t))
