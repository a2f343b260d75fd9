-- A fixed number of rounds of k-means, starting from the first k points: a search for the
-- nearest centre, and a histogram whose bins are vectors. The coordinates are bytes, as in
-- an image, so that their sums do not depend on the order of addition.
--
-- ==
-- "tiny" input { 2i64 3 [[0u8, 0u8], [1u8, 2u8], [10u8, 10u8], [12u8, 20u8]] }
-- output { [[0.5f32, 1f32], [11f32, 15f32]] }
-- "small" notest random input { 4i64 2i32 [512][8]u8 }
-- "cpu" notest random input { 16i64 5i32 [100000][8]u8 }
-- "gpu" notest random input { 64i64 5i32 [5000000][16]u8 }

def squared_distance [d] (point: [d]u8) (centre: [d]f32) : f32 =
  f32.sum (map2 (\x c -> let gap = f32.u8 x - c in gap * gap) point centre)

def nearest [k] [d] (centres: [k][d]f32) (point: [d]u8) : i64 =
  let closer (a: f32, i: i64) (b, j) = if a < b || a == b && i < j then (a, i) else (b, j)
  in (reduce_comm closer (f32.inf, k) (zip (map (squared_distance point) centres) (iota k))).1

def improve [n] [k] [d] (points: [n][d]u8) (centres: [k][d]f32) : [k][d]f32 =
  let owners = map (nearest centres) points
  let sizes = hist (+) 0 k owners (replicate n 1)
  let sums = hist (map2 (+)) (replicate d 0) k owners (map (map i32.u8) points)
  in map2 (\sum size -> map (\x -> f32.i32 x / f32.i32 (i32.max 1 size)) sum) sums sizes

def main [n] [d] (k: i64) (rounds: i32) (points: [n][d]u8) : [k][d]f32 =
  iterate rounds (improve points) (map (map f32.u8) (take k points))
