-- Each point reduces the rows of a table of its own.
-- grows: memory n

def main [n] (xs: [n]i64) =
  map (\r -> i64.sum (reduce (map2 (+)) (replicate n 0) (map (\a -> map (\b -> (a * b + r) & 3) xs) xs))) (iota (2+n/n))
