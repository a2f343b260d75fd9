-- A call that recurses over a column, and then updates its table, leaves that in place under a map.

def descend [n] (xs: [n]i64) (k: i64) : i64 =
  if n <= 1 then k else if k % 3 != 0 then descend xs[:n / 2] k else xs[1] ^ descend xs[n / 2:] k

#[noinline]
def mark [n] (table: *[n][3]i64) (k: i64) : *[n][3]i64 =
  if k % 2 == 1 then table else let at = descend (transpose table)[1] k % 3 in table with [1, at] = k

def main (n: i64) = tabulate 3 (\column -> (loop table = replicate n (replicate 3 1) for _trip < n do mark table 1)[1, column])
