-- All cases share a context, so each one here runs after a failure of another kind.
-- ==
-- input { [5, 6, 7] [2, 0] 1 } output { 7 }
-- input { [5, 6, 7] [2, -3] 1 } error: Index \[-3\] out of bounds for array of shape \[3\]
-- input { [5, 6, 7] [1, 1] 2 } output { 3 }
-- input { [5, 6, 7] [1, 1] 0 } error: division by zero
-- input { [5, 6, 7] [9] 1 } error: Index \[9\]
-- input { [5, 6, 7] [0] 1 } output { 5 }

def main (xs: []i32) (is: []i64) (by: i32) = i32.maximum (map (\i -> xs[i]) is) / by
