-- Loops update a matrix while they copy its columns, or through a flat view before it is transposed.

def columns [n] (xs: [n]f64) =
  let rows =
    loop rows = [xs, map f64.cos xs] for i < n do
      let column = copy (transpose rows)[i / 2]
      in rows with [i % 2, i] = f64.sin (f64.product column)
  in f64.sum rows[0]

#[noinline]
def stamp [n] [m] (grid: *[n][m]f64) (i: i64) : *[n][m]f64 =
  let x = f64.sin grid[0, i / 2]
  in unflatten (flatten grid with [m + i] = x)

def flattened [n] (xs: [n]f64) =
  let grid = loop grid = [xs, map f64.cos xs] for i < n do stamp grid i
  in f64.product (map f64.sum (transpose grid))

def main (n: i64) =
  let xs = tabulate n (\i -> f64.sin (f64.i64 i))
  in (vjp columns xs 1, vjp flattened xs 1)
