-- The program's only check in a kernel comes after a step that the group shares.
--
-- ==
-- input { [[1, 0, 1], [0, 0, 1]] } output { [[3, 3, 4], [0, 0, 1]] }
-- input { [[1, 1, 1]] } error: 3.*3

def main [m] [n] (rows: [m][n]i32) : [m][n]i32 =
  #[incremental_flattening(only_intra)]
  map (\row ->
         let sums = scan (+) 0 row
         let picked = sums[i32.sum row]
         in map (+ picked) sums)
      rows
