-- Each row of the table comes from one arm of a branch.
-- grows: memory n

def main [n] (xs: [n]i64) =
  map i64.sum (transpose (map (\a -> if a > 0 then map (*a) xs else replicate n a) xs))
