-- Two calls in one arm and one in the other, on arrays that they make.
def thin [n] (xs: [n]i64) : []i64 =
  if n < 2 then xs
  else if xs[0] % 2 == 0 then thin (map (+ 1) xs[:n / 2]) ++ thin (map (* 3) xs[n / 2:])
  else reverse (thin (map (/ 2) xs[:n / 2]))
def main (n: i64) = tabulate n (\i -> i64.sum (thin (map (* i) (iota n))))
