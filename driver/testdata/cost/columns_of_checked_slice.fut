-- Slices between a table that can fail and its column sums do not make it.
-- grows: memory n

def main [n] (xs: [n]i64) (t: [n]i64) =
  map i64.sum (transpose (map (\a -> map (\b -> t[i64.abs (a * b) % n] / (1 + b*b)) xs) xs)[1:])[::2]
