-- The arm that keeps an array passes its adjoint on, and adds no zeros to it.

def main [m] (_sizes: [m]i64) =
 let f (table: [4][m]f64) = f64.sum (loop (a: *[m]f64, b: *[m]f64) = (replicate m 1f64, replicate m 1f64) for trip < m do
    let a = if trip == 1 then tabulate m (\j -> (flatten table[::2, j:])[1]) else a
    in (b, a)).0
 in vjp f (opaque (replicate 4 (replicate m 1f64))) 1
