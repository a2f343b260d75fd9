-- The prelude's operations that are built from a scan and a scatter.
-- ==
-- entry: odd
-- input { [5, 2, 7, 7, 4] } output { [5, 7, 7] }
-- input { [2, 4] } output { empty([0]i32) }
-- input { empty([0]i32) } output { empty([0]i32) }

entry odd (xs: []i32) = filter (\x -> x % 2 == 1) xs

-- ==
-- entry: rows
-- input { [[1, 2], [0, 3], [4, 5]] } output { [[1, 2], [4, 5]] }
-- input { empty([0][2]i32) } output { empty([0][2]i32) }

entry rows (xss: [][]i32) = filter (\xs -> xs[0] > 0) xss

-- ==
-- entry: two_ways
-- input { [5, 2, 9, 1, 4] } output { [2, 1] [5, 9, 4] }
-- input { empty([0]i32) } output { empty([0]i32) empty([0]i32) }

entry two_ways (xs: []i32) = partition (< 3) xs

-- ==
-- entry: three_ways
-- input { [9, 5, 2, 7, 1, 4, 8] } output { [2, 1] [5, 4] [9, 7, 8] }
-- input { [9] } output { empty([0]i32) empty([0]i32) [9] }

entry three_ways (xs: []i32) = partition2 (< 3) (< 6) xs

-- ==
-- entry: ragged
-- input { [2i64, 0i64, 3i64, 0i64] }
-- output { [2i64, 0i64, 3i64, 0i64] [true, false, true, false, false] [0i64, 2i64, 2i64, 5i64]
--          [0i64, 1i64, 0i64, 1i64, 2i64] }

entry ragged (ns: []i64) = flatmap' (\n -> iota n) ns
