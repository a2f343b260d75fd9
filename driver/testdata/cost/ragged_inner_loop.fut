-- Points leave an inner loop at different times, and their arrays stay where they are.

def main (n: i64) = tabulate 3 (\r -> i64.sum (loop a = iota (n+r) for i < n do
  loop a for j < (i + r) % 3 do scatter a (tabulate (r + n/n) (+i)) (map (+j) (iota (r + n/n)))))
