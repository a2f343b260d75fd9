-- The elements of a flattened table take a reduction each.
-- grows: memory n preferring outer

def main [n] (xs: [n]i64) =
  let k = 2 + n/n
  in i64.sum (flatten (map (\a -> map (\b -> i64.sum (tabulate k (\d -> (a-b)*d))) xs) xs))
