-- A call that updates its argument makes no array, so only the trips that rebuild it pay for one.

#[noinline]
def mark [n] (grid: *[2][n]i64) (i: i64) : *[2][n]i64 = grid with [1, i] = i

def main (n: i64) =
  #[sequential_inner]
  tabulate n (\r ->
    let grid = loop grid = tabulate_2d 2 n (+) for i < n do if r == 1 then replicate 2 (replicate n i) else mark grid i
    in grid[1, r])
