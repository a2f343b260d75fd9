-- The arrays differ in size, and only some points scatter in a step.

def main (n: i64) = let k = n/n in tabulate 3 (\r -> i64.sum (loop a = iota (n+r) for i < n do
  if (a[i] + r) % 2 == 0 then scatter a (tabulate (k+r) (+i)) (iota (k+r)) else a))
