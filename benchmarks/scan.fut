-- The prefix sums of an array.
--
-- ==
-- "tiny" input { [3, -1, 4, 1, 5] } output { [3, 2, 6, 7, 12] }
-- "small" notest random input { [20000]i32 }
-- "cpu" notest random input { [10000000]i32 }
-- "gpu" notest random input { [100000000]i32 }

def main [n] (xs: [n]i32) : [n]i32 = scan (+) 0 xs
