-- The arrays that change places have sizes that are equal only at run time.

def main [n] [m] (xs: [n]i64) (ys: [m]i64) =
  tabulate 3 (\p ->
       let (a, _) =
         loop (a, b) = (map (+ p) xs, copy ys) for i < n do
           ((b with [i] = a[n - 1 - i] + 1) :> [n]i64, a :> [m]i64)
       in i64.sum a)
