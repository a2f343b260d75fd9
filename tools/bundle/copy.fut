-- The bandwidth that reduce and scan are held to. On a GPU this moves as many bytes as scan.fut,
-- and four fifths as many as reduce.fut.
--
-- ==
-- "tiny" input { [3, -1, 4] } output { [3, -1, 4] }
-- "small" notest random input { [20000]i32 }
-- "cpu" notest random input { [10000000]i32 }
-- "gpu" notest random input { [100000000]i32 }

def main (xs: []i32) : *[]i32 = copy xs
