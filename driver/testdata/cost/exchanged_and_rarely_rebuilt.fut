-- Three arrays go round, and only one trip makes a new one. The others copy nothing.
-- grows: traffic n

def main (n: i64) =
  #[flattening(no_intra)]
  tabulate 2 (\run ->
    let (a, b, c) =
      loop (a, b, c) = (iota n, replicate n run, replicate n 7) for t < n do
        let a = if t == 1 + run then map2 (+) (reverse b) c else a with [t] = b[t] + c[n - 1 - t] + 1
        in (b, c, a)
    in map3 (\x y z -> x + 3 * y + 5 * z) a b c)
