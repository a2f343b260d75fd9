-- One thread in each trip walks along its row, which is no reason to transpose the whole table.

def main (n: i64) =
  let (_, sums) =
    loop (table, sums) = (opaque (tabulate_2d n n (+)), replicate n 0) for t < n do
      let sums = tabulate n (\i -> if i == t then loop h = 0 for k < n do h * 3 + table[i, k] else sums[i])
      in (table with [t, t] = sums[t], sums)
  in sums
