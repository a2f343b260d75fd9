-- A branch and an inner loop check an array, and pass it on as it is.

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, b) =
      loop (a, b) = (iota n, replicate n r) for i < n + r do
        let b = loop b for j < (i + r) % 3 do assert (j < opaque 5) b
        in if (i + r) % 2 == 1
           then (assert (a[i % n] >= 0) a, b)
           else (a, b with [i % n] = i64.sum (scan (+) 0 (iota (1 + (i + r) % 3))))
    in a[1] + b[1])
