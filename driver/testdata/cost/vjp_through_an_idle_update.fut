-- An update that changes nothing is left as a check, through which the tape still sees one array.

def main [n] (at: [n]i64) =
  let f (xs: [n]f64) =
    f64.sum (loop ys = copy xs for t < n do
               let i = at[t] % n + i64.bool (at[t] == i64.highest)
               let ys = if t == 1 then map (* ys[0]) ys else ys with [i] = ys[i]
               in ys with [t] = ys[(t + 1) % n] / 2)
  in vjp f (opaque (tabulate n f64.i64)) 1
