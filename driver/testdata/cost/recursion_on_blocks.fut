-- Recursion on blocks of one shared matrix, which no point may copy.
-- grows: launches 1
def corner [n][m] (a: [n][m]i64) (k: i64) : i64 =
  if n == 0 || m == 0 then 0
  else if n * m == 1 then a[0, 0]
  else if k % 2 == 0 then a[0, 0] + corner (transpose a[(n + 1) / 2:]) (k / 2)
  else a[n - 1, m - 1] - corner a[:(n + 1) / 2, :m / 2] (k / 2)
def main (a: [][]i64) = tabulate (length a) (corner a)
