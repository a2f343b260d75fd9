-- A function that asks to stay one updates its argument through a flat view.

#[noinline]
def stamp [n] [m] (grid: *[n][m]i64) (i: i64) : *[n][m]i64 = unflatten (flatten grid with [i] = i)

def main (n: i64) =
  tabulate 3 (\r -> (loop grid = replicate n (replicate n r) for i < n * n do stamp grid i)[n - 1, r % n])
