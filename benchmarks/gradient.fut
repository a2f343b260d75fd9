-- The gradient of the loss in network.fut by all weights and biases, in reverse mode.
--
-- ==
-- "tiny" input { [[1f32, 0f32], [0.25f32, 1f32]] [0u8, 1u8] [[1f32, 0f32], [0.5f32, 1f32]] [0.5f32, 1f32] [[1f32, 0f32], [0f32, 0.75f32]] [1f32, 0f32] }
-- output { [[-0.03410f32, 0.20134f32], [0.03525f32, -0.08415f32]] [0.11691f32, -0.02786f32]
--          [[-0.12492f32, 0.14914f32], [0.12492f32, -0.14914f32]] [0.17027f32, -0.17027f32] }
-- "small" notest random input { [64][16]f32 [64]u8 [16][16]f32 [16]f32 [4][16]f32 [4]f32 }
-- "cpu" notest random input { [4000][128]f32 [4000]u8 [64][128]f32 [64]f32 [10][64]f32 [10]f32 }
-- "gpu" notest random input { [60000][784]f32 [60000]u8 [512][784]f32 [512]f32 [10][512]f32 [10]f32 }

module network = import "network"

def main inputs labels w1 b1 w2 b2 =
  let ((dw1, db1), (dw2, db2)) = vjp (network.loss inputs labels) (network.centred w1 b1, network.centred w2 b2) 1
  in (dw1, db1, dw2, db2)
