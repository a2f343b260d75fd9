-- No array has a negative size, even if it has no rows.

-- ==
-- entry: columns literal chosen
-- input { 0i64 3i64 } output { 3i64 }
-- input { 0i64 -3i64 } error: Range
entry columns n k = length (transpose (tabulate n (\i -> replicate k i)))
entry literal (_: i64) k = length (transpose ([] : [0][k]f32))
entry chosen (n: i64) k = length (if n > 0 then iota k else replicate k 1)

-- A temporary of a map over nothing is never made.
-- ==
-- entry: temporary
-- input { 0i64 -3i64 } output { empty([0]i64) }
-- input { 2i64 3i64 } output { [4i64, 10] }
-- input { 2i64 -3i64 } error: Range
entry temporary n k = tabulate n (\i -> i64.sum (scan (+) 0 (map (+ i) (iota k))))
