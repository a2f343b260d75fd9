-- Each way in which reverse mode is parallel.

-- ==
-- entry: matrix_product
-- input { [[1f32, 2f32], [3f32, 4f32]] [[5f32, 6f32], [7f32, 9f32]] [[1f32, 0f32], [1f32, 2f32]] }
-- output { [[5f32, 7f32], [17f32, 25f32]] [[4f32, 6f32], [6f32, 8f32]] }
entry matrix_product [n] (a: [n][n]f32) (b: [n][n]f32) (seed: [n][n]f32) =
  vjp (\(a, b) -> map (\row -> map (\column -> f32.sum (map2 (*) row column)) (transpose b)) a) (a, b) seed

-- The inner gather needs an accumulator, and the outer one a histogram.
-- ==
-- entry: gathers
-- input { [1f32, 2f32, 3f32] [[0i64, 2i64], [2i64, 2i64]] } output { [5f32, 0f32, 13f32] }
entry gathers [n] [m] [k] (xs: [n]f32) (rows: [m][k]i64) =
  vjp (\xs -> f32.sum (map (\row -> xs[row[0]] * f32.sum (map (\i -> xs[i]) row)) rows)) xs 1

-- The operator is multiplication in disguise, so the general rules apply.
-- ==
-- entry: any_operator
-- input { [1f32, 2f32, 3f32] [0i64, 1i64, 0i64] } output { [16f32, 10f32, 6f32] [4f32, 1f32, 2f32] }
entry any_operator [n] (xs: [n]f32) (bins: [n]i64) =
  let op a b = a + b + a * b
  in (vjp (scan op 0) xs (replicate n 1), vjp (hist op 0 2 bins) xs [1, 1])
