-- The product of two matrices, as written in a textbook. Any tiling is the compiler's work.
--
-- ==
-- "tiny" input { [[1f32, 2f32, 3f32], [4f32, 5f32, 6f32]] [[1f32, 0f32], [2f32, 1f32], [0f32, 3f32]] }
-- output { [[5f32, 11f32], [14f32, 23f32]] }
-- "small" notest random input { [128][16]f32 [16][128]f32 }
-- "cpu" notest random input { [400][400]f32 [400][400]f32 }
-- "gpu" notest random input { [3000][3000]f32 [3000][3000]f32 }

def dot [n] (xs: [n]f32) (ys: [n]f32) : f32 = f32.sum (map2 (*) xs ys)

def main [n] [k] [m] (a: [n][k]f32) (b: [k][m]f32) : [n][m]f32 =
  map (\row -> map (dot row) (transpose b)) a
