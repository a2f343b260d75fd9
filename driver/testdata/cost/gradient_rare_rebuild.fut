-- The array is made anew once, and updated through a reshape in all the other steps.

def loss [n] (xs: [n]f64) =
  let pairs =
    loop pairs = map (\x -> [x, x * x]) xs for i < n do
      let x = pairs[i, 0] * pairs[i / 2, 1]
      in unflatten (flatten pairs with [i] = x)
  let ys =
    loop ys = copy pairs[:, 0] for i < n do
      if i == n / 2 then map f64.sin ys else ys with [i] = ys[i] * ys[i / 2]
  in f64.sum ys

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
