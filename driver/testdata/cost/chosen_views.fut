-- Each point takes a row or a column, and scans a few of its cells.

def main (n: i64) =
  let grid = opaque (tabulate_2d n n (\r c -> (r + 3 * c) % 7))
  in tabulate (n * n) (\i ->
       let line = if i % 3 == 0 then grid[i % n] else grid[:, i % n]
       in last (scan (+) 0 (tabulate (1 + i % 4) (\j -> line[(i + j) % n]))))
