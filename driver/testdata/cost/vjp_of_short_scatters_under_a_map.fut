-- The table of writers that a scatter's adjoint needs is never filled, and so is not copied.

def main [m] (_sizes: [m]i64) =
 let f (xs: [m]f64) = 
  f64.sum (tabulate 3 (\point ->
   f64.sum (loop (state: *[m]f64) = copy xs for trip < m do
    let new = tabulate 3 (\_ -> state[1])
    let at = i64.sum (replicate (1 + (trip + 1 + point) % 3) 1i64)
    in scatter state (tabulate 3 (+ at)) new)))
 in vjp f (opaque (replicate m 1f64)) 1
