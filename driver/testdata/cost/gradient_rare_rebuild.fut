-- An array is updated through a transpose, and others are made anew in only a few steps.

def loss [n] (xs: [n]f64) =
  let pairs =
    loop pairs = map (\x -> [x, x * x]) xs for i < n do
      let x = pairs[i, 0] * pairs[i / 2, 1]
      in transpose (transpose pairs with [i % 2, i] = x)
  let ys =
    loop ys = copy pairs[:, 0] for i < n do
      if i == n / 2 then map f64.sin ys else ys with [i] = ys[i] * ys[i / 2]
  let zs = loop ys for i < n do loop ys for k < 2 do if i + k == 3 then map f64.cos ys else ys
  in f64.sum zs

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
