-- One point reads the whole table, in an arm, a map or a loop, and the others do not pay for it.

def loss [n] (xs: [n]f64) =
  let rows = [xs, map f64.sin xs]
  let point i =
    let x = if i == 1 then f64.sum (map f64.sin xs) + f64.sum (map f64.cos rows[i % 2]) else xs[i]
    let x = x + f64.sum (tabulate (i64.bool (i == 3)) (\k -> f64.sum (map (* xs[k]) xs)))
    in loop x for _k < i64.bool (i == 2) do x * f64.sum (map f64.sin rows[i % 2])
  in f64.sum (tabulate n point)

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
