-- The loop is in a branch that one point takes.

def main (n: i64) =
  tabulate n (\r ->
    if r != 1
    then 1
    else let (a, _) =
           loop (a, b) = (replicate n (replicate n 1i64), replicate n (replicate n r)) for i < n do
             (b, unflatten (flatten a with [i * n + 1] = i))
         in a[1, 1])
