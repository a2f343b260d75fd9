-- An inner loop rotates three arrays, a number of times that differs between points.

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, b, c) =
      loop (a, b, c) = (iota n, replicate n r, replicate n 2i64) for i < n do
        loop (a, b, c) for _turn < (i + r) % 3 do
          let new = i64.sum (scan (+) 0 (iota (1 + b[i] % 3)))
          in (b, c, a with [i] = new)
    in map3 (\x y z -> x + 2 * y + 3 * z) a b c)
