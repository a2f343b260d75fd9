-- A step that rebuilds the state does not make the other steps copy it.

def main (n: i64) = tabulate 3 (\r -> i64.sum (loop a = iota n for i < n do
  if i == r then scan (+) 0 a else if a[i] % 2 == 0 then a with [i] = 1 else a))
