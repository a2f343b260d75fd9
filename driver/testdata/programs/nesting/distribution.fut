-- Nests whose bodies are split over several kernels in the flat version.

-- A value of the outer level is used before and after an inner reduction.
-- ==
-- entry: normalise
-- input { [[1, 3], [10, 30], [0, 5]] } output { [[25, 75], [25, 75], [0, 100]] }
-- input { empty([0][2]i32) } output { empty([0][2]i32) }
-- input { empty([2][0]i32) } output { empty([2][0]i32) }
entry normalise (rows: [][]i32) =
  map (\row -> let total = i32.sum row in map (\x -> 100 * x / total) row) rows

-- An element is read before the array is overwritten, and used after.
-- ==
-- entry: read_then_update
-- input { [[1, 2, 3], [4, 5, 6]] } output { [[7, 4, 7], [19, 13, 19]] }
entry read_then_update [n] (rows: [][n]i32) =
  map (\row ->
         let sums = scan (+) 0 row
         let first = sums[0]
         let sums[0] = sums[n - 1]
         in map (+ first) sums)
      rows

-- A loop and a branch that all rows take alike, with a count that the loop keeps.
-- ==
-- entry: uniform_control
-- input { 3 [[1, 2, 3], [0, 1, 0]] } output { [[6, 9, 10], [1, 2, 2]] }
-- input { 0 [[1, 2, 3], [0, 1, 0]] } output { [[1, 2, 3], [0, 1, 0]] }
entry uniform_control (rounds: i32) (rows: [][]i32) =
  map (\row ->
         (loop (row, i) = (row, 0) while i < rounds do
            (if i % 2 == 0 then scan (+) 0 row else reverse row, i + 1)).0)
      rows

-- A branch that differs between rows.
-- ==
-- entry: divergent
-- input { [[1, 2], [2, 2]] } output { [[1, 3], [4, 4]] }
entry divergent (rows: [][]i32) =
  map (\row -> if i32.sum row % 2 == 1 then scan (+) 0 row else map (* 2) row) rows

-- The same array twice: updating one result must leave the other alone.
-- ==
-- entry: twice
-- input { [[1, 2], [3, 4]] } output { [[0, 3], [3, 7]] [[1, 3], [3, 7]] }
entry twice (rows: [][]i32) =
  let (a, b) = unzip (map (\row -> let sums = scan (+) 0 row in (sums, sums)) rows)
  in (copy a with [0, 0] = 0, b)

-- A size that is read from an array may be read only if there are rows.
-- ==
-- entry: size_from_array
-- input { [3i64] [1i64, 2] } output { [6i64, 9] }
-- input { empty([0]i64) empty([0]i64) } output { empty([0]i64) }
-- input { empty([0]i64) [1i64] } error: out of bounds
entry size_from_array (sizes: []i64) (xs: []i64) =
  map (\x -> i64.sum (opaque (map (+ x) (iota sizes[0])))) xs

-- ==
-- entry: concat_and_scatter
-- input { [[1, 2], [3, 4]] } output { [[3, 1, 2, 1], [7, 3, 4, 3]] }
entry concat_and_scatter [n] (rows: [][n]i32) =
  map (\row -> scatter (replicate (n + n) 0) (reverse (iota (n + n))) (row ++ scan (+) 0 row)) rows

-- ==
-- entry: three_levels
-- input { [[1, 2], [3, 4]] [[5, 6], [7, 8]] } output { [[19, 22], [43, 50]] [41, 93] }
entry three_levels [n] [m] [k] (a: [n][m]i32) (b: [m][k]i32) =
  unzip (map (\row ->
                let products = map (\column -> i32.sum (map2 (*) row column)) (transpose b)
                in (products, i32.sum products))
             a)

-- Without rows, the inner size is negative and nothing checks it.
-- ==
-- entry: no_rows
-- input { empty([0]i64) } output { empty([0]i64) }
-- input { [1i64, 2, 3] } output { [4i64, 7, 10] }
entry no_rows [n] (xs: [n]i64) = map (\x -> i64.sum (scan (+) 0 (map (+ x) (iota (n - 1))))) xs
