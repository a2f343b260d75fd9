-- The loss of a neural network with one hidden layer, over a batch of labelled inputs. It is
-- the function that gradient.fut differentiates, and is here to compare their times.
--
-- ==
-- "tiny" input { [[1f32, 0f32], [0.25f32, 1f32]] [0u8, 1u8] [[1f32, 0f32], [0.5f32, 1f32]] [0.5f32, 1f32] [[1f32, 0f32], [0f32, 0.75f32]] [1f32, 0f32] }
-- output { 0.62871f32 }
-- "small" notest random input { [64][16]f32 [64]u8 [16][16]f32 [16]f32 [4][16]f32 [4]f32 }
-- "cpu" notest random input { [4000][128]f32 [4000]u8 [64][128]f32 [64]f32 [10][64]f32 [10]f32 }
-- "gpu" notest random input { [60000][784]f32 [60000]u8 [512][784]f32 [512]f32 [10][512]f32 [10]f32 }

type layer [m] [n] = ([m][n]f32, [m]f32)

-- Random inputs lie between 0 and 1, where the weights would saturate every unit.
def centred [m] [n] (weights: [m][n]f32) (biases: [m]f32) : layer [m] [n] =
  (map (map (\w -> (w - 0.5) / f32.sqrt (f32.i64 n))) weights, map (\b -> b - 0.5) biases)

def apply [m] [n] ((weights, biases): layer [m] [n]) (xs: [n]f32) : [m]f32 =
  map2 (\row bias -> f32.sum (map2 (*) row xs) + bias) weights biases

def log_sum_exp [n] (xs: [n]f32) : f32 =
  let top = f32.maximum xs
  in top + f32.log (f32.sum (map (\x -> f32.exp (x - top)) xs))

def loss [n] [d] [h] [c] (inputs: [n][d]f32) (labels: [n]u8) (hidden: layer [h] [d], output: layer [c] [h]) : f32 =
  let cross_entropy input label =
    let scores = apply output (map f32.tanh (apply hidden input))
    in log_sum_exp scores - scores[i64.u8 label % c]
  in f32.sum (map2 cross_entropy inputs labels) / f32.i64 n

def main inputs labels w1 b1 w2 b2 = loss inputs labels (centred w1 b1, centred w2 b2)
