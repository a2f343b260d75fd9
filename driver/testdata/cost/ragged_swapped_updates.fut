-- Two ragged arrays change places in each trip, and a branch updates one of them.

def main (n: i64) =
  tabulate 3 (\r ->
    let k = r + n / n
    let (a, _) =
      loop (a, b) = (iota (n + r), replicate (n + r) 1) for i < n do
        let (a, b) = if (i + r) % 2 == 0 then (scatter a (tabulate k (+ i)) (iota k), b) else (a, b with [i] = r)
        in (b, a)
    in i64.sum a)
