-- Slices and scatters of a size that varies are taped at that size.

def loss [n] (xs: [n]f64) =
  let ys =
    loop ys = copy xs for i < n - 4 do
      let width = i % 4
      let part = map f64.sin ys[i:i + width]
      let ys[i + 1:i + 1 + width] = part
      in scatter ys (map (\k -> (3 * i + k) % n) (indices part)) part
  in f64.sum ys

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
