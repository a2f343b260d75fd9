-- One arm exchanges the arrays, and its update changes nothing.

def main (n: i64) =
  loop (a, b) = (iota n, replicate n 1i64) for i < n do
    if i % 2 == 1
    then let same = a[i] in (b, a with [i] = same)
    else (a, b with [i] = i)
