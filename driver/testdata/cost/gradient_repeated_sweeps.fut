-- The inner loops overwrite the same cells again and again, so the tape has them once.
-- grows: memory n

def loss [n] (xs: [n]f64) =
  let ys =
    loop ys = copy xs for i < n do
      loop ys for j < i do ys with [i] = f64.sin (ys[i] + ys[j])
  in f64.sum ys

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
