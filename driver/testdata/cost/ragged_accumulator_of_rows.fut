-- Rows whose length differs between points are added element by element, by all points at once.

def main [n] (widths: [n]i64) =
  map (\width ->
         let k = 1 + i64.abs width % 3 + n / 4
         let add (acc: *intrinsics.acc ([2][k]i64)) i = intrinsics.acc_write acc (i % 2) (tabulate k (+ i))
         let sums = intrinsics.hist_stream (replicate 2 (replicate k 0)) (map2 (+)) (replicate k 0) add (iota n)
         in i64.sum sums[1])
      (take 2 widths)
