-- One thread of one group indexes out of bounds, if bad is a column. The others
-- neither wait for it for ever nor act on what it left unwritten.
-- ==
-- entry: in_map in_scan in_reduce in_histogram in_loop for_all
-- input { 3i64 40i64 -1i64 } output { [40i64, 40i64, 40i64] }
-- input { 3i64 40i64 39i64 } error: Index \[47\] out of bounds for array of shape \[40\]
-- input { 2i64 40i64 -1i64 } output { [40i64, 40i64] }

def rows [m] 'a (f: i64 -> a -> i64) (xss: [m]a) : [m]i64 = #[flattening(only_intra)] map2 f (iota m) xss

def ones m n = opaque (replicate m (replicate n 1i64))

def fetch [n] (xs: [n]i64) (bad: i64) (row: i64) (i: i64) = xs[if row == 1 && i == bad then n + 7 else i]

-- Ends only if step is one.
def one [n] (xs: [n]i64) (step: i64) = loop x = 0 while x != 1 do x + step * #[unsafe] xs[step - 1]

entry in_map m n bad =
  rows (\row xs -> i64.sum (map (one xs) (reverse (opaque (tabulate n (fetch xs bad row)))))) (ones m n)

entry in_scan m n bad =
  rows (\row xs -> let sums = scan (+) 0 (tabulate n (fetch xs bad row)) in n * one xs (sums[n - 1] - n + 1)) (ones m n)

entry in_reduce m n bad =
  rows (\row xs -> let total = i64.sum (tabulate n (fetch xs bad row)) in i64.sum (map (* one xs (total - n + 1)) xs)) (ones m n)

entry in_histogram m n bad =
  rows (\row xs -> i64.sum (hist (+) 0 3 (tabulate n (% 3)) (tabulate n (fetch xs bad row)))) (ones m n)

entry in_loop m n bad =
  rows (\row xs -> loop total = 0 while total != n do i64.sum (tabulate n (\i -> fetch xs bad row i + total))) (ones m n)

entry for_all m n bad =
  rows (\row xs -> let sums = scan (+) 0 xs in i64.sum (map (* fetch sums bad row (i64.max bad 0)) xs)) (ones m n)
