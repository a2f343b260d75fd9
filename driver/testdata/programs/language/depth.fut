-- Recursion up to the limit works, and beyond it is an error.
-- ==
-- input { 99990i64 } output { 99990i64 }
-- input { -1i64 } error: recursion is deeper than the limit of 100000 calls

def count (n: i64) : i64 = if n == 0 then 0 else 1 + count (n - 1)

entry main (n: i64) = count n

-- A thread that recurses in last place has the same limit.
-- ==
-- entry: tails
-- input { [0i64, 5, 1000] } output { [0i64, 15, 500500] }
-- input { [3i64, -1] } error: recursion is deeper than the limit of 100000 calls

def total (n: i64) (sofar: i64) : i64 = if n == 0 then sofar else total (n - 1) (sofar + n)

entry tails (ns: []i64) = map (\n -> total n 0) ns
