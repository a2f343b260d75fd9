-- Threads update their parts of a ragged array, between steps that are flattened.

def main (n: i64) = tabulate 3 (\r -> let n = n + r in i64.sum (loop a = iota n for i < n do
  let a = if (a[i] + r) % 2 == 0 then a with [i] = r else a in scatter a (tabulate (n/n) (+i)) (iota (n/n))))
