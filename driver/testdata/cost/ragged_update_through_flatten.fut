-- Threads update a ragged matrix through its flattened form.
def main (n: i64) =
  tabulate 3 (\i -> let k = n + i
    let a = loop (a: *[k][k]i64) = replicate k (replicate k 1) for j < n do unflatten (flatten a with [(i + j) % k] = j)
    in a[i % k, 0])
