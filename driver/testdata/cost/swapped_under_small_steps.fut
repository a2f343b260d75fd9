-- One workgroup runs the outer loop, and its threads swap arrays.

def main (n: i64) =
  loop out = replicate n 1i64 for t < n do
    let new =
      tabulate (i64.min 2 (n - 1)) (\r ->
        let (a, _) =
          loop (a, b) = (replicate n 1i64, replicate n r) for i < n do
            if a[1] % 2 == 0 then (b, replicate n 1) else (a, b with [t] = i)
        in a[1])
    in out with [1:1 + i64.min 2 (n - 1)] = new
