-- One part of an operator works on rows, and the other on scalars.
-- grows: memory n

def main [n] (xs: [n]i64) =
  reduce (\(a,b) (c,d) -> (map2 (+) a c, b + d)) (replicate n 0, 0) (map (\a -> (map (*a) xs, a)) xs)
