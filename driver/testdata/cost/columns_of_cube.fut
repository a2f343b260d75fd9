-- A cube is reduced along its outermost axis.
-- grows: memory n^2

def main [n] (xs: [n]i64) =
  map (map i64.sum) (map transpose (transpose (map (\a -> map (\b -> map (\c -> a*b+c) xs) xs) xs)))
