-- A cheap table is computed again for each of its reductions.
-- grows: memory n

def main [n] (xs: [n]i64) =
  let t = map (\a -> map (\b -> (a * b) % 7) xs) xs
  in i64.maximum (map i64.sum t) + i64.maximum (map i64.sum (transpose t)) + i64.sum (flatten t)
