-- An inner loop needs ragged arrays of its own, and still does not copy the one that it updates.

def main (n: i64) = let k = n/n in tabulate 3 (\r -> let n = n + r in i64.sum (loop a = iota n for i < n do
  let a = scatter a (tabulate (k+r) (+i)) (iota (k+r))
  in loop a for j < r do let t = replicate (r+k) 0 with [j] = a[i] in a with [i] = t[r] + 1))
