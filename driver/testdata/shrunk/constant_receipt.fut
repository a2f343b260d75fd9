-- The receipt of an accumulator becomes a constant inside an operator.
-- ==
-- input { 3i64 } auto output

def grow 't (extra: t) (xs: []t) = loop xs for _trip < 2 do xs[::2] ++ [extra]

def main (n: i64) =
  let even _ =
    let [k] (ones: [k]i64) = grow 1 (replicate (length (grow 1u8 (replicate n 1))) 1)
    let point (acc: *intrinsics.acc ([k]i64)) j = loop acc for t < 1 do if t > j then intrinsics.acc_write acc t t else acc
    in i64.sum (intrinsics.hist_stream (copy ones) i64.max i64.lowest point (iota k)) & 1 == 0
  in tabulate 5 (\i -> if i & 3 == 0 then length (partition even (grow 1u8 (replicate 4 1))).1 else 1)
