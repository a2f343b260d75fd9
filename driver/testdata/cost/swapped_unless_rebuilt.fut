-- The arm that makes a new array is never taken, and the other swaps.

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, _) =
      loop (a, b) = (replicate n 1i64, replicate n 2i64) for i < n do
        if i64.sum (filter (\x -> x % 3 != 0) [1, 1]) % 2 == 1
        then (replicate n r, b)
        else (b with [i] = r, a)
    in a[1])
