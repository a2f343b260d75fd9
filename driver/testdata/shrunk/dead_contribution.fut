-- An accumulator in a nest, to which nothing is ever written.
-- ==
-- input { 20i64 } auto output

def main (n: i64) =
  let point (acc: *intrinsics.acc ([n]i64)) i = if i != i then intrinsics.acc_write acc i i else acc
  in tabulate 2 (\r -> i64.sum (intrinsics.hist_stream (replicate n r) (^) 0 point (iota n)))
