-- The sums of the rows of two matrices: one has many short rows, the other a few long ones.
--
-- ==
-- "tiny" input { [[1, 2], [3, 4], [5, 6]] [[1, 2, 3, 4]] } output { [3, 7, 11] [10] }
-- "small" notest random input { [512][16]i32 [2][8192]i32 }
-- "cpu" notest random input { [1000000][16]i32 [16][1000000]i32 }
-- "gpu" notest random input { [8000000][16]i32 [16][8000000]i32 }

def main (tall: [][]i32) (wide: [][]i32) : ([]i32, []i32) = (map i32.sum tall, map i32.sum wide)
