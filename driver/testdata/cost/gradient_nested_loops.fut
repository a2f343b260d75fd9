-- The tape holds the few cells that each step of three uneven loops overwrites.

def loss [n] (xs: [n]f64) =
  let ys =
    loop ys = copy xs for i < n do
      loop ys for j < i % 3 do
        loop ys for k < j + 1 do
          let at = (5 * i + j + k) % n
          in ys with [at] = f64.sin (ys[at] * ys[i])
  in f64.sum ys

def main (n: i64) =
  let xs = tabulate n (\i -> f64.sin (f64.i64 i))
  in (vjp loss xs 1, jvp loss xs xs)
