-- The squared distances from each query to its four nearest points, kept in a small sorted array.
--
-- ==
-- "tiny" input { [[0f32], [5f32], [1f32], [3f32], [2f32]] [[0f32]] } output { [[0f32, 1f32, 4f32, 9f32]] }
-- "small" notest random input { [60][4]f32 [40][4]f32 }
-- "cpu" notest random input { [5000][16]f32 [1000][16]f32 }
-- "gpu" notest random input { [20000][16]f32 [100000][16]f32 }

def k : i64 = 4

def insert (sorted: *[k]f32) (x: f32) : *[k]f32 =
  (loop (sorted, x) for i < k do
     let held = sorted[i]
     in (sorted with [i] = f32.min held x, f32.max held x)).0

def main [n] [m] [d] (points: [n][d]f32) (queries: [m][d]f32) : [m][k]f32 =
  map (\query ->
         loop nearest = replicate k f32.inf for point in points do
           insert nearest (f32.sum (map2 (\a b -> (a - b) * (a - b)) query point)))
      queries
