-- The map has a point in one round only, which loops over a whole array.

def main [m] (_: [m]i64) =
  let f (xs: [m]f64) =
    f64.sum (loop ys = replicate m 1f64 for round < m do
               ys with [round] = f64.sum (tabulate (i64.bool (round == 1)) (\i -> loop y = f64.i64 i for x in xs do (y + x) / 2)))
  in vjp f (opaque (replicate m 1f64)) 1
