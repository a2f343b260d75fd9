-- A loop whose trips differ between points updates a row that the loop around it carries.

def main (n: i64) = let k = n/n in tabulate 3 (\r -> i64.sum (loop a = iota n for i < n do
  let a = scatter a (tabulate k (+i)) (iota k)
  in (loop (a, j) = (a, 0) while j < r && a[i] < 5 do (a with [i] = a[i] + 1, j + 1)).0))
