-- Three arrays go round, and only one trip makes a new one. The others copy nothing.
-- grows: traffic n

def main (n: i64) =
  loop (a, b, c) = (iota n, replicate n 1, replicate n 7) for t < n do
    let a = if t == 1 then map2 (+) (reverse b) c else a with [t] = b[t] + c[n - 1 - t] + 1
    in (b, c, a)
