-- Each trip coerces an array to a size that is equal only at run time, and back.

def main [n] [m] (_: [n]i64) (ys: [m]i64) =
  let f (v: [m]f64) =
    let (a, _) =
      loop (a: *[n]f64, b: *[m]f64) = (replicate n 1, map2 (*) v (map f64.i64 ys)) for i < n do
        let b = b :> [n]f64
        let (a, b) =
          if i % 3 != 0
          then (loop a for k < 3 do let size = i64.min 2 (n - 1) in a with [1:1 + size] = tabulate size (\_ -> b[(size + k) % n]), b)
          else (a, b with [1] = 1)
        in (a, b :> [m]f64)
    in f64.sum a
  in vjp f (opaque (replicate m 1)) 1
