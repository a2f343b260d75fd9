-- Steps of a five-point stencil over a whole grid, whose edges are insulated.
--
-- ==
-- "tiny" input { 1 [[0f32, 0f32, 0f32], [0f32, 8f32, 0f32], [0f32, 0f32, 0f32]] }
-- output { [[0f32, 1f32, 0f32], [1f32, 4f32, 1f32], [0f32, 1f32, 0f32]] }
-- "small" notest random input { 3i32 [48][48]f32 }
-- "cpu" notest random input { 10i32 [1000][1000]f32 }
-- "gpu" notest random input { 50i32 [6000][6000]f32 }

module heat = import "../examples/heat"

def main [n] (steps: i32) (grid: [n][n]f32) : [n][n]f32 =
  iterate steps (heat.step (\i offset -> i64.max 0 (i64.min (n - 1) (i + offset)))) grid
