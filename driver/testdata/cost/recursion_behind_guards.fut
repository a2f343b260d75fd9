-- Two independent calls, each in a branch of its own.
def down [n] (xs: [n]i64) : i64 =
  let a = if n > 1 then down (map (+ 1) xs[:n / 2]) else 1
  let b = if n > 2 then down (scan (+) 0 xs[n / 2 + 1:]) else i64.sum xs
  in a * 3 + b
def main (n: i64) = tabulate n (\i -> down (iota i))
