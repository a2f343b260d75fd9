-- A guarded scatter into a flattened matrix costs what it writes.

def main (n: i64) = let k = n/n in tabulate_2d 2 2 (\r q -> i64.sum (flatten (loop a = tabulate_2d n n (+) for i < n*n do
  if (a[i/n, i%n] + r+q) % 2 == 0 then unflatten (scatter (flatten a) (tabulate k (+i)) (iota k)) else a)))
