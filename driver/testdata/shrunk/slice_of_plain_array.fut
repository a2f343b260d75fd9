-- The slice must stay a view once the filled array is seen through, since each thread has
-- another size for it. The updates that hide the array until then write nothing.
-- ==
-- input { 5i64 2i64 } output { [10i64, 8i64, 6i64, 4i64] }

def main (n: i64) (m: i64) =
  let ones (i: i64) =
    intrinsics.hist_stream (replicate n 1i64) i64.max i64.lowest (\(acc: *intrinsics.acc ([n]i64)) _ -> loop acc for _j < i do acc) (iota n)
  in tabulate 4 (\i -> i64.sum (tabulate m (\_ -> i64.sum (opaque (ones i)[i:]))))
