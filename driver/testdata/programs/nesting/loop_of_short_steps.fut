-- A loop over scalars whose steps reduce rows of different lengths. The short ones run in
-- threads, and the long ones are flattened.
-- ==
-- input { [3i64, 0, 1, 7] 4 } output { [320i64, 0i64, 0i64, 2800i64] }
-- compiled input { [2i64, 5000, 1, 0, 9] 2 } auto output

def main (lengths: []i64) (trips: i32) =
  map (\n -> loop x = 0 for _k < trips do if x > 10000 then x else i64.sum (map (\i -> (x + i * i) % 1000 + i) (iota n))) lengths
