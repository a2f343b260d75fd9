-- LU decomposition without pivoting, a block at a time. A workgroup works on one
-- block in shared memory, with a thread for each element. The result holds U, and
-- below the diagonal L without its ones.
--
--     echo 64 16 | futhgo run examples/lu.fut -e check --prefer intra
--
-- ==
-- input { 2i64 [[2f32, 1f32, 0f32, 4f32], [4f32, 5f32, 1f32, 8f32], [2f32, 7f32, 6f32, 5f32], [0f32, 3f32, 9f32, 7f32]] }
-- output { [[2f32, 1f32, 0f32, 4f32], [2f32, 3f32, 1f32, 0f32], [1f32, 2f32, 4f32, 1f32], [0f32, 1f32, 2f32, 5f32]] }

-- ==
-- entry: check
-- input { 3i64 3i64 } output { true }
-- compiled input { 8i64 16i64 } output { true }

type block [b] = [b][b]f32

def factor [b] (block: block [b]) : block [b] =
  loop m = block for k < b do
    tabulate_2d b b (\i j ->
                       if i <= k || j < k
                       then m[i, j]
                       else let ratio = m[i, k] / m[k, k]
                            in if j == k then ratio else m[i, j] - ratio * m[k, j])

-- The X with L X = block, for the L in `pivot`.
def left_divide [b] (pivot: block [b]) (block: block [b]) : block [b] =
  loop m = block for k < b do
    tabulate_2d b b (\i j -> if i <= k then m[i, j] else m[i, j] - pivot[i, k] * m[k, j])

-- The X with X U = block, for the U in `pivot`.
def right_divide [b] (pivot: block [b]) (block: block [b]) : block [b] =
  loop m = block for k < b do
    tabulate_2d b b (\i j ->
                       if j < k
                       then m[i, j]
                       else let ratio = m[i, k] / pivot[k, k]
                            in if j == k then ratio else m[i, j] - ratio * pivot[k, j])

def minus_product [b] (left: block [b]) (top: block [b]) (block: block [b]) : block [b] =
  -- Each element of these is read b times, so they are first brought into shared memory.
  let (left, top) = (manifest left, manifest top)
  in tabulate_2d b b (\i j -> loop x = block[i, j] for k < b do x - left[i, k] * top[k, j])

def decompose [n] [b] (blocks: *[n][n](block [b])) : *[n][n](block [b]) =
  loop blocks for k < n do
    let rest = n - (k + 1)
    -- Mapping over the one block on the diagonal gives it a workgroup too.
    let pivots = map factor (blocks[k, k:k + 1] :> [1][b][b]f32)
    let row = map (left_divide pivots[0]) (blocks[k, k + 1:] :> [rest][b][b]f32)
    let column = map (right_divide pivots[0]) (blocks[k + 1:, k] :> [rest][b][b]f32)
    let update ij =
      let width = i64.max 1 rest
      let (i, j) = (ij / width, ij % width)
      in minus_product column[i] row[j] blocks[k + 1 + i, k + 1 + j]
    -- Flattening this would make the copies in device memory, to no purpose.
    let inner = unflatten (#[incremental_flattening(only_intra)] tabulate (rest * rest) update)
    let blocks[k, k] = pivots[0]
    let blocks[k, k + 1:] = row
    let blocks[k + 1:, k] = column
    let blocks[k + 1:, k + 1:] = inner
    in blocks

-- Decomposes the matrix of n by n blocks whose elements `element` gives.
def lu (n: i64) (b: i64) (element: i64 -> i64 -> f32) : [n * b][n * b]f32 =
  let blocks = decompose (tabulate_2d n n (\y x -> tabulate_2d b b (\i j -> element (y * b + i) (x * b + j))))
  in tabulate_2d (n * b) (n * b) (\i j -> blocks[i / b, j / b, i % b, j % b])

def main [size] (b: i64) (matrix: [size][size]f32) : [size][size]f32 =
  lu (assert (size % b == 0) (size / b)) b (\i j -> matrix[i, j]) :> [size][size]f32

-- A matrix whose diagonal dominates, and so needs no pivoting.
def example (size: i64) (i: i64) (j: i64) : f32 =
  f32.i64 ((i * 37 + j * 101 + i * j) % 19 - 9) / 9 + (if i == j then f32.i64 size else 0)

entry sample (n: i64) (b: i64) = lu n b (example (n * b))

-- Whether L (U x) is A x, for a vector x.
entry check (n: i64) (b: i64) : bool =
  let size = n * b
  let m = sample n b
  let times (element: i64 -> i64 -> f32) (x: [size]f32) =
    tabulate size (\i -> f32.sum (tabulate size (\j -> element i j * x[j])))
  let x = tabulate size (\i -> 1 + f32.i64 (i % 7))
  let ux = times (\i j -> if j >= i then m[i, j] else 0) x
  let lux = times (\i j -> if j < i then m[i, j] else f32.bool (i == j)) ux
  in and (map2 (\got want -> f32.abs (got - want) <= 1e-4 * f32.i64 size) lux (times (example size) x))
