-- The arrays that change places have sizes that are equal only at run time, and one trip rebuilds one.

def main [n] [m] (_: [n]i64) (ys: [m]i64) =
  let f (v: [n]f64) =
    let (a, _) =
      loop (a: *[n]f64, b: *[m]f64) = (copy v, map f64.i64 ys) for i < n do
        let b = b :> [n]f64
        let (a, b) = if i % 2 == 0 then (if i == 2 then replicate n 1 else a, b) else (a, b with [1] = v[i])
        in (b, a :> [m]f64)
    in f64.sum a
  in vjp f (opaque (replicate n 1)) 1
