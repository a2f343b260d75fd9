-- A sparse matrix in CSR form times a vector, as a map over the rows.
-- All rows are as long; spmv_skewed has as many entries.
--
-- ==
-- "tiny" input { 2i64 [0u16, 1u16, 1u16, 2u16] [1.0, 2.0, 3.0, 4.0] [1.0, 10.0, 100.0] } output { [21.0, 430.0] }
-- "small" notest random input { 1000i64 [32000]u16 [32000]f64 [65536]f64 }
-- "cpu" notest random input { 250000i64 [8000000]u16 [8000000]f64 [65536]f64 }
-- "gpu" notest random input { 4000000i64 [128000000]u16 [128000000]f64 [65536]f64 }

-- Row i of the matrix has the entries from starts[i] up to starts[i + 1].
def product [rows] [entries] (starts: [rows + 1]i64) (columns: [entries]u16) (values: [entries]f64) (x: []f64) : [rows]f64 =
  tabulate rows (\i ->
                   let (from, to) = (starts[i], starts[i + 1])
                   in f64.sum (map2 (\column value -> value * x[i64.u16 column]) columns[from:to] values[from:to]))

def main [entries] (rows: i64) (columns: [entries]u16) (values: [entries]f64) (x: []f64) : [rows]f64 =
  let starts = tabulate (rows + 1) (\i -> i * (entries / rows))
  in product (opaque starts) columns values x
