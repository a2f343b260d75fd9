-- A call in an inner loop updates a matrix in place, whose rows differ in length between points or not.

#[noinline]
def mark [m] (rows: *[2][m]i64) (i: i64) : *[2][m]i64 = rows with [i % 2, i] = i

def marked (m: i64) (trips: i64) =
  i64.sum (flatten (loop rows = replicate 2 (iota m) for i < m do loop rows for _j < trips do mark rows i))

def main (n: i64) = (tabulate 3 (\r -> r + marked n (n / n) + marked n r), tabulate 3 (\r -> marked (n + r) 2))
