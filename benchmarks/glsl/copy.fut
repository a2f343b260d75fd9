-- The counterparts of copy.comp. The first is a transfer, and the second a kernel.
--
-- ==
-- entry: main
-- "tiny" input { [3, -1, 4] } output { [3, -1, 4] }

-- ==
-- entry: mapped
-- "tiny" input { 0 [3, -1, 4] } output { [3, -1, 4] }

def main (xs: []i32) : *[]i32 = copy xs

entry mapped (zero: i32) (xs: []i32) : []i32 = map (+ zero) xs
