-- Conway's Game of Life on a torus: a stencil that wraps around, written with rotations.
--
-- ==
-- "tiny" input { 1 [[false, false, false, false], [true, true, true, false], [false, false, false, false], [false, false, false, false]] }
-- output { [[false, true, false, false], [false, true, false, false], [false, true, false, false], [false, false, false, false]] }
-- "small" notest random input { 3i32 [48][48]bool }
-- "cpu" notest random input { 20i32 [1000][1000]bool }
-- "gpu" notest random input { 50i32 [10000][10000]bool }

def step [n] [m] (world: [n][m]bool) : [n][m]bool =
  let across (row: [m]bool) = map3 (\a b c -> i8.bool a + i8.bool b + i8.bool c) (rotate (-1) row) row (rotate 1 row)
  let sums = map across world
  in map4 (map4 (\alive above beside below -> let block = above + beside + below in block == 3 || alive && block == 4))
          world (rotate (-1) sums) sums (rotate 1 sums)

def main [n] [m] (steps: i32) (world: [n][m]bool) : [n][m]bool = iterate steps step world
