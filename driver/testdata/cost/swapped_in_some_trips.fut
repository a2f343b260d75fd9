-- A workgroup would copy both arrays in every trip, so the nest has no such version.

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, b) =
      loop (a, b) = (iota n, replicate n r) for i < n do
        let new = a[i] + b[i]
        in if i % 3 == 0 then (b, a with [i] = new) else (a, b with [i] = new)
    in i64.sum (map2 (-) a b))
