-- What decides the swap is in the arrays, and one arm holds parallelism.

def main (n: i64) =
  tabulate n (\r ->
    let (a, _) =
      loop (a, b) = (replicate n 1i64, replicate n r) for i < n do
        if (r + a[i]) % 2 == 1
        then let k = i64.min 2 (n - i) in (a with [i:i + k] = tabulate k (+ r), b)
        else let new = a[i] in (b with [(i + 1) % n] = new, a)
    in i64.sum a)
