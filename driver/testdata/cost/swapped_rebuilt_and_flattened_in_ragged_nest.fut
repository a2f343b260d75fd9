-- All three at once, beside a reduction whose width differs between points.

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, b) =
      loop (a, b) = (replicate 3 (iota n), replicate 3 (replicate n r)) for i < n do
        if (r + i) % 5 < 2
        then let new = i64.sum (scan (+) 0 (iota (1 + (i + r) % 3)))
             in (b, if i == 1 then map (map (+ 1)) a else unflatten (flatten a with [n + i] = new))
        else (a, b with [r, i] = i)
    in a[1, 1] + b[r, 0])
