-- Heat spreading over a grid that wraps around: a five-point stencil. A workgroup
-- loads a tile with a margin into shared memory, and takes as many steps there as
-- the margin is wide, so the grid is read and written once for all of them.
--
--     echo 64 16 4 | futhgo run examples/heat.fut -e check --prefer intra
--
-- ==
-- input { 1i64 1i64 1i64 [[0f32, 0f32, 0f32], [0f32, 8f32, 0f32], [0f32, 0f32, 0f32]] }
-- output { [[0f32, 1f32, 0f32], [1f32, 4f32, 1f32], [0f32, 1f32, 0f32]] }
-- input { 2i64 2i64 1i64 [[64f32, 0f32], [0f32, 0f32]] } output { [[24f32, 16f32], [16f32, 8f32]] }

-- ==
-- entry: check
-- input { 2i64 3i64 1i64 } output { true }
-- compiled input { 8i64 16i64 2i64 } output { true }

-- One step, given the index of the cell that is `offset` away from `i`.
def step [n] (neighbour: i64 -> i64 -> i64) (grid: [n][n]f32) : [n][n]f32 =
  tabulate_2d n n (\i j ->
                     let around =
                       grid[neighbour i (-1), j] + grid[neighbour i 1, j]
                       + grid[i, neighbour j (-1)] + grid[i, neighbour j 1]
                     in 0.5 * grid[i, j] + 0.125 * around)

-- Takes `margin` steps. Each spoils one more ring of a tile's margin, but never its inside.
def leap [n] (tile: i64) (margin: i64) (grid: [n][n]f32) : [n][n]f32 =
  let side = tile + 2 * margin
  let advance y x =
    let start = tabulate_2d side side (\i j -> grid[(y * tile + i - margin) % n, (x * tile + j - margin) % n])
    let end = loop cells = start for _step < margin do step (\i offset -> i64.max 0 (i64.min (side - 1) (i + offset))) cells
    in tabulate_2d tile tile (\i j -> end[margin + i, margin + j])
  let count = (n + tile - 1) / tile
  let tiles = unflatten (tabulate (count * count) (\yx -> advance (yx / count) (yx % count)))
  in tabulate_2d n n (\i j -> tiles[i / tile, j / tile, i % tile, j % tile])

-- Takes `margin * leaps` steps.
def main [n] (tile: i64) (margin: i64) (leaps: i64) (grid: [n][n]f32) : [n][n]f32 =
  loop grid for _leap < leaps do leap tile margin grid

def sample_margin : i64 = 4
def hot_spots (n: i64) : [n][n]f32 = tabulate_2d n n (\i j -> f32.i64 ((i * 7 + j * 13 + i * j) % 11))

entry sample (tiles: i64) (tile: i64) (leaps: i64) = main tile sample_margin leaps (hot_spots (tiles * tile))

-- Whether the result is that of stepping the whole grid.
entry check (tiles: i64) (tile: i64) (leaps: i64) : bool =
  let n = tiles * tile
  let want = loop grid = hot_spots n for _step < sample_margin * leaps do step (\i offset -> (i + offset) % n) grid
  let got = sample tiles tile leaps :> [n][n]f32
  in and (flatten (tabulate_2d n n (\i j -> f32.abs (got[i, j] - want[i, j]) < 1e-4)))
