-- Many steps over rows that are wider than a group. PoCL does not finish building
-- this if the threads' loops over their elements look alike to it.
-- ==
-- tags { no_oclgrind }
-- random input { [2][1100]u8 } auto output

def mix [n] (k: u8) (row: [n]u8) = opaque (tabulate n (\i -> row[n - 1 - i] * 3 + k))

def main [m] [n] (rows: [m][n]u8) =
  #[flattening(only_intra)]
  map (\row -> #[unroll] loop row = copy row for k < 14 do mix (u8.i32 k) row) rows
