-- Loops swap or rotate the arrays of which they update an element in each step.

def swapped [n] (xs: [n]f64) =
  let (a, b) =
    loop (a: *[n]f64, b: *[n]f64) = (copy xs, map f64.cos xs) for i < n do
      let x = f64.sin (a[i / 2] * b[i])
      in (b with [i] = x, a)
  in f64.sum a * f64.sum b

def rotated [n] (xs: [n]f64) =
  let (a, _, _, _) =
    loop (a: *[n]f64, b: *[n]f64, c: *[n]f64, i) = (copy xs, map f64.cos xs, map f64.sin xs, 0) while i < n do
      let x = f64.sin (a[i] * b[i / 2] + c[i])
      in (b, c, a with [i] = x, i + 1)
  in f64.sum a

def rebuilt [n] (xs: [n]f64) =
  let (a, _) =
    loop (a: *[n]f64, b: *[n]f64) = (copy xs, map f64.cos xs) for i < n do
      let x = f64.sin (a[i / 2] * b[i])
      let a = if i == 3 then map f64.sin b else a with [i] = x
      in (b, a)
  in f64.sum a

def nested [n] (xs: [n]f64) =
  let (a, _) =
    loop (a: *[n]f64, b: *[n]f64) = (copy xs, map f64.cos xs) for i < n do
      loop (a: *[n]f64, b: *[n]f64) = (a, b) for k < i % 4 do
        let x = f64.sin (a[i / (k + 1)] * b[i])
        in (b with [i] = x, a)
  in f64.sum a

def main (n: i64) =
  let xs = tabulate n (\i -> f64.sin (f64.i64 i))
  in (vjp swapped xs 1, vjp rotated xs 1, vjp rebuilt xs 1, vjp nested xs 1)
