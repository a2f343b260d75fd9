-- A flattened window is passed to a call for nothing, in a derivative too.

def halving [k] (xs: [k]i64) (v: i64) : i64 =
 if length xs <= 1 then xs[v % k] else halving (xs[:length xs / 2]) v + v

def main [m] (_sizes: [m]i64) =
 let table = opaque (replicate 4 (replicate m 1i64))
 let f (weights: [4][m]f64) = f64.sum (loop (state: *[m]f64) = tabulate m (\_ -> weights[1][1]) for trip < m do
    let (i, j) = (halving (flatten table[:, :trip + 1]) 1 % m, 1) let (x, y) = (state[i], state[j]) let state[i] = y in state with [j] = x)
 in vjp f (opaque (replicate 4 (replicate m 1f64))) 1
