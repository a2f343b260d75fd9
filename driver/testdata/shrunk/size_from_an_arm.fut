-- The partition leaves the inner map, under a guard. Its arrays do not show that `size` is positive.
-- ==
-- input { -2i64 0i64 0i64 [1i64, 2, 3] } output { [0i64, 0, 0] }
-- input { 40i64 2i64 1i64 [1i64, 2, 3] } auto output

def main (size: i64) (rows: i64) (trips: i64) (xs: []i64) =
  let row x _ =
    let [k] (kept: [k]i64) = (partition (\_ -> true) (replicate size 1)).1
    let bins = if 1 <= (loop _ = k for _ < trips do x) then replicate size 1 else tabulate size (\i -> kept[i % k])
    in last (hist (+) 0 size bins (replicate size 1i64))
  in map (\x -> i64.sum (tabulate rows (row x))) xs
