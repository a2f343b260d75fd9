-- A contribution whose operator holds a map, beside an array that changes size.
-- ==
-- input { [1i64, 2, 3] } auto output

def main [n] (xs: [n]i64) =
  let point (acc: *intrinsics.acc ([n][n]i64)) i =
    loop acc for _trip < xs[0] do
      let grown = loop grown = xs for _trip < 2 do grown[::2] ++ [i]
      in intrinsics.acc_write acc (i64.sum grown % n) (replicate n 1)
  in intrinsics.hist_stream (replicate n xs) (map2 (\a b -> a + b + a * b)) (replicate n 0) point (iota n)
