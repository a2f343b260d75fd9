-- Each point of a flattened map contributes to a view of its part of one accumulator.
-- ==
-- input { 3i64 [[1f64, 2, 3], [4f64, 5, 6]] } output { [[3f64, 0, 3], [3f64, 0, 3]] }

def step [m] (rows: [2][m]f64) =
  tabulate 2 (\r ->
                loop row = tabulate m (\j -> rows[r, (j + 1) % m]) for _i < m do
                  loop row for k < 1 + m % 3 do
                    let width = i64.min 1 (m - k)
                    in row with [k:k + width] = replicate width 1)

def main [m] (n: i64) (table: [2][m]f64) =
  let point (start: [2][m]f64) i = loop rows = start for t < m do if i == t then step rows else rows
  in vjp (\start -> f64.sum (tabulate n (\i -> f64.sum (flatten (point start i))))) table 1
