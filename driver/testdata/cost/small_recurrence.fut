-- A step of a short state, and of its gradient, takes no launch of its own.
-- grows: launches 1 preferring nothing

def main (n: i64) =
  let d = opaque 5
  let final (decay: [d]f32) =
    f32.sum (loop state = replicate d 1 for _t < n do map2 (\k x -> k * x + f32.sum state / 100) decay state)
  in vjp final (replicate d 0.5) 1
