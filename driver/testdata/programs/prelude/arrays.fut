-- The prelude's rearrangements and sequential combinators.
-- ==
-- entry: rotated
-- input { 1i64 [1, 2, 3] } output { [2, 3, 1] }
-- input { -4i64 [1, 2, 3] } output { [3, 1, 2] }
-- input { 2i64 empty([0]i32) } output { empty([0]i32) }

entry rotated r (xs: []i32) = rotate r xs

-- ==
-- entry: prefixes
-- input { [3, 1, 4] } output { [0, 3, 4] [3, 4, 8] }

entry prefixes (xs: []i32) = (exscan (+) 0 xs, scan (+) 0 xs)

-- ==
-- entry: folds
-- input { [1, 2, 3] } output { 123 321 }

entry folds (xs: []i32) = (foldl (\acc x -> 10 * acc + x) 0 xs, foldr (\x acc -> 10 * acc + x) 0 xs)

-- ==
-- entry: ends
-- input { [1, 2, 3] } output { 1 3 [2, 3] [1, 2] [3, 2, 1] }
-- input { empty([0]i32) } error: out of bounds

entry ends (xs: []i32) = (head xs, last xs, tail xs, init xs, reverse xs)

-- ==
-- entry: grid
-- input { 2i64 2i64 } output { [[[0i64], [1i64]], [[10i64], [11i64]]] }
-- input { 2i64 -1i64 } error: Range 0..1..<-1 is invalid

entry grid n m = unflatten_3d (flatten_3d (tabulate_3d n m 1 (\i j k -> 10 * i + j + k)))
