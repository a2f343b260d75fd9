-- Blocked LU decomposition. The matrix's size is added to its diagonal, so that it needs no pivoting.
--
-- ==
-- "tiny" input { 2i64 [[-2f32, 1f32, 0f32, 4f32], [4f32, 1f32, 1f32, 8f32], [2f32, 7f32, 2f32, 5f32], [0f32, 3f32, 9f32, 3f32]] }
-- output { [[2f32, 1f32, 0f32, 4f32], [2f32, 3f32, 1f32, 0f32], [1f32, 2f32, 4f32, 1f32], [0f32, 1f32, 2f32, 5f32]] }
-- "small" notest random input { 16i64 [48][48]f32 }
-- "cpu" notest random input { 16i64 [512][512]f32 }
-- "gpu" notest random input { 16i64 [4096][4096]f32 }

module blocked = import "../examples/lu"

def main [n] (block: i64) (matrix: [n][n]f32) : [n][n]f32 =
  blocked.main block (tabulate_2d n n (\i j -> matrix[i, j] + (if i == j then f32.i64 n else 0)))
