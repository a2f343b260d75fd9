-- Two matrix products in a row, for each triple of a batch.
--
-- ==
-- "tiny" input { [[[1f32, 2f32], [3f32, 4f32]]] [[[0f32, 1f32], [1f32, 0f32]]] [[[2f32, 0f32], [1f32, 1f32]]] }
-- output { [[[5f32, 1f32], [11f32, 3f32]]] }
-- "small" notest random input { [2][20][20]f32 [2][20][20]f32 [2][20][20]f32 }
-- "cpu" notest random input { [64][96][96]f32 [64][96][96]f32 [64][96][96]f32 }
-- "gpu" notest random input { [2048][128][128]f32 [2048][128][128]f32 [2048][128][128]f32 }

def multiply [n] (a: [n][n]f32) (b: [n][n]f32) : [n][n]f32 =
  map (\row -> map (\column -> f32.sum (map2 (*) row column)) (transpose b)) a

def main [batch] [n] (as: [batch][n][n]f32) (bs: [batch][n][n]f32) (cs: [batch][n][n]f32) : [batch][n][n]f32 =
  map3 (\a b c -> multiply (multiply a b) c) as bs cs
