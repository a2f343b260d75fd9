-- One trip makes the matrix anew, and the others update it as a vector.

def main (n: i64) =
  tabulate 3 (\r ->
    let a =
      loop a = replicate 2 (replicate n r) for i < n do
        if i == 1 then replicate 2 (replicate n 1) else unflatten (flatten a with [n + i] = i)
    in a[1, 1])
