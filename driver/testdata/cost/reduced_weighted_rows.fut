-- The weight of a row takes a reduction, which is not repeated for each column.
-- grows: memory n preferring outer

def main [n] (xs: [n]i64) =
  let row a = let weight = i64.sum (map (^ a) xs) in map (* weight) xs
  in reduce (map2 (+)) (replicate n 0) (map row xs)
