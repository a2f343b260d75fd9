-- The loop under the map has trips in one round only, and then reads a whole array.

def main [m] (_: [m]i64) =
  let f (xs: [m]f64) =
    f64.sum (loop ys = replicate m 1f64 for round < m do
               let k = i64.min 2 (m - 1)
               in ys with [1:1 + k] = tabulate k (\j -> loop y = f64.i64 j for _ < i64.bool (round == 1) do (y + f64.sum (map (* y) xs)) / 2))
  in vjp f (opaque (replicate m 1f64)) 1
