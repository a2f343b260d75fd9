-- Selection, which holds parallelism and calls itself in two arms.
def select [n] (xs: [n]i64) (k: i64) : i64 =
  if n == 0 then 0
  else let pivot = xs[n / 2]
       let (low, high) = (filter (< pivot) xs, filter (> pivot) xs)
       in if k < length low then select low k
          else if k >= n - length high then 1 + select high (k - (n - length high))
          else pivot
def main (n: i64) = tabulate n (select (iota n))
