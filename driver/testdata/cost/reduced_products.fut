-- Each row of a table is reduced as it is made, so the table takes no memory.
-- grows: memory n
-- grows: launches 1

def main [n] (xs: [n]i64) = map (\x -> i64.sum (map (\y -> x * y % 7) xs)) xs
