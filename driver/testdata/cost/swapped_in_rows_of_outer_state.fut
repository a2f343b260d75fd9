-- Each row of a host loop's state comes from a loop that swaps under a branch.

def main (n: i64) =
  loop rows = replicate 2 (replicate n 1i64) for t < n do
    tabulate 2 (\r ->
      let (a, _) =
        loop (a, b) = (copy rows[r], replicate n t) for i < n do
          if (r + i) % 2 == 1
          then (b, if i64.maximum (iota (1 + (t + i) % 3)) != 0 then a with [1] = i else a)
          else (a, b with [1] = i)
      in a)
