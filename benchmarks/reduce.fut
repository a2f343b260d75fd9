-- The sum of an array, which only memory bandwidth should limit.
--
-- ==
-- "tiny" input { [3, -1, 4, 1, 5] } output { 12 }
-- "small" notest random input { [30000]i32 }
-- "cpu" notest random input { [50000000]i32 }
-- "gpu" notest random input { [250000000]i32 }

def main (xs: []i32) : i32 = reduce (+) 0 xs
