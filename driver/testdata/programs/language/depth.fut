-- Recursion up to the limit works, and beyond it is an error.
-- ==
-- input { 99990i64 } output { 99990i64 }
-- input { -1i64 } error: recursion is deeper than the limit of 100000 calls

def count (n: i64) : i64 = if n == 0 then 0 else 1 + count (n - 1)

entry main (n: i64) = count n
