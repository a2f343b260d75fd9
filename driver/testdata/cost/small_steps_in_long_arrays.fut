-- Each trip touches a few cells of two arrays that change places, and of a flattened grid.
-- grows: launches 1 preferring nothing
-- grows: traffic n

def main (n: i64) =
  let cells = opaque 2
  in loop (old, new, grid) = (iota n, iota n, replicate 3 (iota n)) for t < n do
       let new = scatter new (tabulate cells (+ t)) (replicate cells old[t])
       in (new, old, unflatten (scatter (flatten grid) (tabulate cells (* t)) (replicate cells t)))
