-- Scalars that stay on the device: in recipes, in cells that loops and branches
-- pass on, and in kernels of one thread.

-- ==
-- entry: centre
-- input { 3 [1, 2, 9] } output { [-3, -2, 5] 12 }
-- input { 0 [4] } output { [4] 0 }
entry centre [n] (rounds: i32) (xs: [n]i32) =
  loop (xs, removed) = (xs, 0) for _round < rounds do
    let sum = if n > 1 then i32.sum xs else xs[0]
    in (map (\x -> x - sum / i32.i64 n) xs, removed + sum)

-- The first failure is reported, though the host meets the second before it looks.
-- ==
-- entry: pivot
-- input { 0i64 [2i64, 5i64, 7i64] } output { [0i64, -2i64, -5i64] }
-- input { 0i64 [3i64, 5i64, 7i64] } error: Index \[3\] out of bounds
-- input { 9i64 [3i64, 5i64, 7i64] } error: Index \[3\] out of bounds
-- input { 9i64 [2i64, 5i64, 7i64] } error: Index \[9\] out of bounds
entry pivot (k: i64) (xs: *[]i64) =
  let at = i64.minimum xs
  let largest = xs[at]
  let xs[at] = xs[0]
  let xs[k] = largest
  in map (\x -> x - largest) xs
