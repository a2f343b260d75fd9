-- A recursive function, and one with its own adjoint, each read a few cells of the table.

def product [n] (xs: [n]f64) (from: i64) (count: i64) : f64 =
  if count == 0 then 1 else f64.sin (xs[from % n] * product xs (from + 3) (count - 1))

def loss [n] (xs: [n]f64) =
  let scaled i = with_vjp (* xs[3 * i % n]) (\_ d -> d * xs[3 * i % n]) xs[i]
  in product xs 0 n + f64.sum (tabulate n (\i -> product xs i 3 * scaled i))

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
