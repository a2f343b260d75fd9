-- Only one point rebuilds its array, and the others must not wait for copies.

def main (n: i64) =
  tabulate n (\r ->
    let (a, _) =
      loop (a, b) = (replicate n 1i64, replicate n 2i64) for i < n do
        if r % 3 != 0
        then (if r == 1 then replicate n i else a with [1] = i, b)
        else (b with [i] = r, a)
    in a[1])
