-- Each point of a map has uneven loops, and a tape, of its own.

def loss [n] (xs: [n]f64) =
  let run r =
    loop ys = map (* f64.i64 r) xs for i < n - 4 do
      loop ys for k < (i + r) % 4 do ys with [i + k + 1] = f64.sin (ys[i + k + 1] * ys[i] * xs[i + k])
  in f64.sum (tabulate 4 (f64.sum <-< run))

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
