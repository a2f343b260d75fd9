-- Scaled dot-product attention, with several heads.
--
-- ==
-- "tiny" input { [[[0f32], [0f32]]] [[[1f32], [2f32]]] [[[2f32], [6f32]]] } output { [[[4f32], [4f32]]] }
-- "small" notest random input { [2][24][8]f32 [2][24][8]f32 [2][24][8]f32 }
-- "cpu" notest random input { [8][256][64]f32 [8][256][64]f32 [8][256][64]f32 }
-- "gpu" notest random input { [64][1024][64]f32 [64][1024][64]f32 [64][1024][64]f32 }

def dot [n] (xs: [n]f32) (ys: [n]f32) : f32 = f32.sum (map2 (*) xs ys)

def softmax [n] (xs: [n]f32) : [n]f32 =
  let peak = f32.maximum xs
  let weights = map (\x -> f32.exp (x - peak)) xs
  let total = f32.sum weights
  in map (/ total) weights

def attend [n] [d] (queries: [n][d]f32) (keys: [n][d]f32) (values: [n][d]f32) : [n][d]f32 =
  let scale = 1 / f32.sqrt (f32.i64 d)
  in map (\query -> let weights = softmax (map (\key -> scale * dot query key) keys)
                    in map (dot weights) (transpose values))
         queries

def main [heads] [n] [d] (queries: [heads][n][d]f32) (keys: [heads][n][d]f32) (values: [heads][n][d]f32) : [heads][n][d]f32 =
  map3 attend queries keys values
