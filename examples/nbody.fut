-- Bodies under gravity, each pulled by all the others: a reduction inside a map,
-- inside a loop over time. The result is the kinetic energy at the end.
--
--     echo 4096 10 | futhgo run examples/nbody.fut -P
--
-- ==
-- input { 1 5 } output { 0 }
-- input { 40 3 } auto output

type vector = {x: f32, y: f32, z: f32}
type body = {position: vector, velocity: vector, mass: f32}

def origin : vector = {x = 0, y = 0, z = 0}
def plus (a: vector) (b: vector) = {x = a.x + b.x, y = a.y + b.y, z = a.z + b.z}
def times (k: f32) (a: vector) = {x = k * a.x, y = k * a.y, z = k * a.z}
def dot (a: vector) (b: vector) = a.x * b.x + a.y * b.y + a.z * b.z

-- The softening keeps close encounters finite, and lets a body pull on itself with no effect.
def pull (on: body) (by: body) : vector =
  let softening = 0.01
  let towards = plus by.position (times (-1) on.position)
  let squared = dot towards towards + softening
  in times (by.mass / (squared * f32.sqrt squared)) towards

def step [n] (dt: f32) (bodies: [n]body) : [n]body =
  let advance (b: body) =
    let velocity = plus b.velocity (times dt (reduce_comm plus origin (map (pull b) bodies)))
    in {position = plus b.position (times dt velocity), velocity, mass = b.mass}
  in map advance bodies

-- A spiral of bodies at rest, with a total mass of 1000.
def spiral (n: i64) : [n]body =
  tabulate n (\i ->
                let t = f32.i64 i / f32.i64 n
                in { position = {x = t * f32.cos (20 * t), y = t * f32.sin (20 * t), z = t / 4}
                   , velocity = origin
                   , mass = 1000 / f32.i64 n
                   })

def main (n: i64) (steps: i32) : f32 =
  f32.sum (map (\b -> b.mass * dot b.velocity b.velocity / 2) (iterate steps (step 0.001) (spiral n)))
