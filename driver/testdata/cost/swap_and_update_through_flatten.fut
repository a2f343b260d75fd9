-- A kernel passes these arrays with their strides, and reshapes them without a copy.
def main (n: i64) =
  tabulate 3 (\i ->
    let (a, _) = loop (a: *[n][n]i64, b: *[n][n]i64) = (replicate n (replicate n i), replicate n (replicate n 1)) for j < n * n do
      (b, unflatten (flatten a with [j] = j))
    in a[0, i % n])
