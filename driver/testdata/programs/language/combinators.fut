-- The parallel combinators, on scalars, records and rows.

-- ==
-- entry: rows
-- input { [[1, 2], [3, 4], [5, 6]] } output { [9, 12] [[1, 2], [4, 6], [9, 12]] }
-- input { empty([0][2]i32) } output { [0, 0] empty([0][2]i32) }
entry rows [m] (xss: [][m]i32) = (reduce (map2 (+)) (rep 0) xss, scan (map2 (+)) (replicate m 0) xss)

-- ==
-- entry: ordered
-- input { [0, 3, 0, 4, 0] } output { 3 4 }
entry ordered (xs: []i32) =
  let first a b = if a != 0 then a else b
  in reduce (\(a, b) (c, d) -> (first a c, first d b)) (0, 0) (zip xs xs)

-- ==
-- entry: bins
-- input { [0i64, 1i64, 0i64, 7i64] [1, 2, 3, 4] } output { [4, 2] [[4, 0], [0, 2]] }
entry bins is (vs: []i32) =
  (hist (+) 0 2 is vs, reduce_by_index_2d (replicate 2 (replicate 2 0)) (+) 0 (zip is is) vs)

-- ==
-- entry: place_rows
-- input { [1i64, -1i64] [[1, 2], [3, 4]] } output { [[0, 0], [1, 2]] }
entry place_rows [m] is (rows: [][m]i32) = scatter (replicate 2 (replicate m 0)) is rows

-- ==
-- entry: parts
-- input { [3, -1, 4, -5] } output { [3, 4] [-1, -5] }
entry parts (xs: []i32) = partition (> 0) xs

-- ==
-- entry: views
-- input { [[1, 2], [3, 4]] } output { [3, 2, 4, 1] [[3, 4], [1, 2], [7, 8]] }
entry views (xss: [][2]i32) = (rotate 1 (flatten (transpose xss)), reverse xss ++ [[7, 8]])
