-- Functions that stay calls take and return views of matrices.

#[noinline]
def turn [r] [c] (first: bool) (a: [r][c]i64) (b: [r][c]i64) = if first then a else b[:, ::-1]

#[noinline]
def cell [m] (line: [m]i64) (i: i64) = line[i % m]

def main (n: i64) =
  let grid = opaque (tabulate_2d n n (\r c -> (r + 3 * c) % 7))
  in tabulate (n * n) (\i -> cell (turn (i % 2 == 0) grid (reverse grid))[:, i % n] i)
