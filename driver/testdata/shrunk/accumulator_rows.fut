-- Each thread walks along its own row of an accumulator, which must not be transposed by a copy.
-- ==
-- input { 20i64 } auto output

def main (n: i64) =
  let point (acc: *intrinsics.acc ([n]f32)) i = loop acc for _trip < i % 3 do intrinsics.acc_write acc (i % n) 1
  in tabulate n (\r -> intrinsics.hist_stream (tabulate n (\i -> f32.i64 (i + r))) (+) 0 point (iota 4))
