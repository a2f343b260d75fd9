-- Two matrices change places, and are updated as vectors.

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, _) =
      loop (a, b) = (replicate 3 (replicate n 1i64), replicate 3 (replicate n r)) for i < n do
        (b, unflatten (flatten a with [n + i] = i))
    in a[1, 1])
