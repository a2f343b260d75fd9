-- An operator on matrices reduces a cube.
-- grows: memory n^2

def main [n] (xs: [n]i64) =
  reduce (map2 (map2 (+))) (replicate n (replicate n 0)) (map (\a -> map (\b -> map (\c -> a*b+c) xs) xs) xs)
