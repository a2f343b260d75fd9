-- Neither mode visits the bins that a histogram in a loop does not reach.

def loss [n] (xs: [n]f64) =
  let ys =
    loop ys = copy xs for i < n do
      let (bins, values) = ([i + 1, 5 * i % n], [ys[i] * ys[i / 2], f64.sin ys[i]])
      let ys = reduce_by_index ys f64.max (-f64.inf) bins values
      in reduce_by_index ys (*) 1 bins values
  in f64.sum ys

def main (n: i64) =
  let xs = tabulate n (\i -> f64.sin (f64.i64 i))
  in (vjp loss xs 1, jvp loss xs xs)
