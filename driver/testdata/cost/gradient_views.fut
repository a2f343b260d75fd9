-- Each point reads a cell of a view that a branch, a loop or a reshape gives it.

def loss [n] (xs: [n]f64) =
  let others = map f64.cos xs
  let pairs = map (\x -> [x, x * x]) xs
  let point i =
    let chosen = if xs[i] < 0 then others else reverse xs
    let halved = loop rest = xs[i:] for _k < 2 do rest[length rest / 2:]
    in chosen[3 * i % n] * halved[0] * (flatten pairs[i:])[1]
  in f64.sum (tabulate n point)

def main (n: i64) =
  let xs = tabulate n (\i -> f64.sin (f64.i64 i))
  in (vjp loss xs 1, jvp loss xs xs)
