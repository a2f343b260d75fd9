-- Points differ in when they swap, and one trip rebuilds an array.

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, _) =
      loop (a, b) = (replicate n 1i64, replicate n 2i64) for i < n do
        if (r + i) % 5 < 2
        then (b, if i == 1 then replicate n 3 else a with [1] = i)
        else (a, b with [1] = i)
    in i64.sum a)
