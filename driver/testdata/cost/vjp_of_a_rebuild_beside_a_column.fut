-- An array that one arm rebuilds is journalled, though the other reads a column of it.

def main [m] (_sizes: [m]i64) =
  let f (xs: [m]f64) =
    let step (rows: *[3][m]f64) i =
      loop rows for k < 3 do
        if i % 2 == 0 then rows
        else if i == 1 then replicate 3 (replicate m 1)
        else let new = f64.sum (copy rows[:, 1] with [k] = xs[1]) in rows with [k, 1] = new
    in f64.sum (flatten (loop rows = replicate 3 (replicate m 1) for i < m do step rows i))
  in vjp f (opaque (replicate m 1f64)) 1
