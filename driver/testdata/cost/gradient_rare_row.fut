-- Only a point that enters a branch or loop pays for the adjoint of a row that is read there, though all name the row.

def dear [n] (row: [n]f64) = (loop own = copy row for k < n do own with [k] = own[k] * own[0])[1]

def main [n] (given: [n]i64) =
  let branch (rows: [4][n]f64) = f64.sum (tabulate n (\i -> let row = rows[i % 4] in if i == 1 then dear row else row[1]))
  let counted (rows: [4][n]f64) = f64.sum (tabulate n (\i -> let row = rows[i % 4] in loop x = 1 for _ < i64.bool (i == 1) do x * dear row))
  let conditional (rows: [4][n]f64) =
    f64.sum (tabulate n (\i -> let row = rows[i % 4] in (loop (x, more) = (1, i == 1) while more do (x * dear row, opaque false)).0))
  let at = opaque (replicate 4 (replicate n 1))
  in (vjp branch at 1, vjp counted at 1, vjp conditional at 1)
