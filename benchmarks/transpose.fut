-- The transpose of a matrix. An entry point's result is row-major, so the elements do move.
--
-- ==
-- "tiny" input { [[1f32, 2f32, 3f32], [4f32, 5f32, 6f32]] } output { [[1f32, 4f32], [2f32, 5f32], [3f32, 6f32]] }
-- "small" notest random input { [96][128]f32 }
-- "cpu" notest random input { [2000][3000]f32 }
-- "gpu" notest random input { [10000][12000]f32 }

def main [n] [m] (matrix: [n][m]f32) : [m][n]f32 = transpose matrix
