-- ==
-- input { [[1, 2], [3, 4]] } output { [[1, 3], [3, 7]] }

def main [m] [n] (rows: [m][n]i32) = map (scan (+) 0) rows
