-- Steps of gravity between all pairs of bodies, which start at rest. The result is their velocities.
--
-- ==
-- "tiny" input { 1 [0f32, 1f32] [0f32, 0f32] [0f32, 0f32] [1000f32, 2000f32] }
-- output { [1.97037f32, -0.985185f32] [0f32, 0f32] [0f32, 0f32] }
-- "small" notest random input { 1i32 [256]f32 [256]f32 [256]f32 [256]f32 }
-- "cpu" notest random input { 2i32 [3000]f32 [3000]f32 [3000]f32 [3000]f32 }
-- "gpu" notest random input { 1i32 [60000]f32 [60000]f32 [60000]f32 [60000]f32 }

module gravity = import "../examples/nbody"

def main [n] (steps: i32) (xs: [n]f32) (ys: [n]f32) (zs: [n]f32) (masses: [n]f32) : ([n]f32, [n]f32, [n]f32) =
  let at_rest x y z mass : gravity.body = {position = {x, y, z}, velocity = gravity.origin, mass}
  let bodies = iterate steps (gravity.step 0.001) (map4 at_rest xs ys zs masses)
  in unzip3 (map (\b -> (b.velocity.x, b.velocity.y, b.velocity.z)) bodies)
