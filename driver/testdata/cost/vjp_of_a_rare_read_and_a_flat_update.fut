-- The adjoint is made anew in rare trips only, and reshaped in all of them.
def main [n] (xs: [n]f64) =
  let f (ys: [n]f64) =
    let grid = loop (a: *[3][n]f64) = replicate 3 (replicate n 1) for j < n do
      let new = if j % 7 > opaque 9 then f64.sum (tabulate n (\i -> (copy (transpose a)[i])[1])) else ys[j]
      in unflatten (flatten a with [n + j] = new)
    in f64.sum (reduce (map2 (+)) (replicate n 0) grid)
  in vjp f xs 1
