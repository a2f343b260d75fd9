-- A batch of tridiagonal systems, each solved by three scans. Adding 4 to the diagonal makes it dominate.
--
-- ==
-- "tiny" input { [[0f32, 1f32, 1f32]] [[-2f32, 0f32, -1f32]] [[1f32, 2f32, 0f32]] [[4f32, 15f32, 11f32]] }
-- output { [[1f32, 2f32, 3f32]] }
-- "small" notest random input { [8][256]f32 [8][256]f32 [8][256]f32 [8][256]f32 }
-- "cpu" notest random input { [4000][256]f32 [4000][256]f32 [4000][256]f32 [4000][256]f32 }
-- "gpu" notest random input { [100000][256]f32 [100000][256]f32 [100000][256]f32 [100000][256]f32 }

module solver = import "../examples/tridiagonal"

def main [m] [n] (below: [m][n]f32) (diagonal: [m][n]f32) (above: [m][n]f32) (right: [m][n]f32) : [m][n]f32 =
  solver.main below (map (map (+ 4)) diagonal) above right
