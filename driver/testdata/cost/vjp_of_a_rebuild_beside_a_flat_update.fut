-- An array that one arm rebuilds is journalled, though the other reads it through a reshape between two updates.

def main [m] (_sizes: [m]i64) =
 let f (xs: [m]f64) = 
  let r = (loop (a: *[2][m]f64, b: *[2][m]f64) = (replicate 2 (replicate m 1f64), tabulate 2 (\_ -> xs)) for i < m do
   let (a, b) = if i % 2 == 0 
     then let a = if m == 1 then tabulate 2 (\k -> reverse a[k])
                  else let new = b[1, i] * b[0,i] let a = unflatten (flatten a with [i] = new)
                       let new = a[1, i] in a with [0, i] = new
          in (b, a) 
     else (a, b with [1, i] = xs[i])
   in (a, b)).0
  in r[1,0] + r[0,1]
 in vjp f (opaque (replicate m 1f64)) 1
