-- A sparse matrix in CSR form times a vector, as a map over the rows.
-- Rows have one entry, and four of them share all the rest; spmv_even has as many.
--
-- ==
-- "tiny" input { 2i64 [0u16, 1u16, 1u16, 2u16, 0u16] [1.0, 2.0, 3.0, 4.0, 5.0] [1.0, 10.0, 100.0] } output { [21.0, 435.0] }
-- "small" notest random input { 1000i64 [32000]u16 [32000]f64 [65536]f64 }
-- "cpu" notest random input { 250000i64 [8000000]u16 [8000000]f64 [65536]f64 }
-- "gpu" notest random input { 4000000i64 [128000000]u16 [128000000]f64 [65536]f64 }

import "spmv_even"

def main [entries] (rows: i64) (columns: [entries]u16) (values: [entries]f64) (x: []f64) : [rows]f64 =
  let starts = tabulate (rows + 1) (\i -> i + (4 * i / rows) * (entries - rows) / 4)
  in product (opaque starts) columns values x
