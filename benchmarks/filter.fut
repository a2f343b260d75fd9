-- The positive elements of an array. On random input that is an unpredictable half.
--
-- ==
-- "tiny" input { [3, -1, 4, 0, 5] } output { [3, 4, 5] }
-- "small" notest random input { [10000]i32 }
-- "cpu" notest random input { [4000000]i32 }
-- "gpu" notest random input { [100000000]i32 }

def main (xs: []i32) : []i32 = filter (> 0) xs
