-- State that an inner loop seldom rebuilds is not copied on the way in or out.

def main (n: i64) = tabulate 3 (\r -> i64.sum (loop a = map (+r) (iota n) for i < n do loop a for j < r do
  if i + j == 1 then reverse (map (+1) a) else a))
