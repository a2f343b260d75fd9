-- The derivative of each short scatter has a table of winners, of which it writes only a few cells.

def smear [n] (xs: [n]f64) (r: i64) =
  loop out = replicate n 1f64 for i < n do
    let k = 1 + (i + r) % 3
    in scatter out (tabulate k (+ i)) (replicate k xs[i])

def main [n] (xs: [n]f64) = vjp (\xs -> f64.sum (tabulate 3 (\r -> f64.sum (smear xs r)))) xs 1
