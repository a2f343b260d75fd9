-- An operator that adds tables cell by cell is applied by atomics, in one kernel.

type sums [n] = intrinsics.acc ([n][n][2]i64)

def main (n: i64) =
  let add (acc: *sums [n]) i = intrinsics.acc_write acc (i / 2) (replicate n (replicate 2 i))
  in intrinsics.hist_stream (replicate n (replicate n (replicate 2 1))) (map2 (map2 (+))) (replicate n (replicate 2 0)) add (iota n)
