-- One point makes an array, and the others only take a slice.

def main (n: i64) =
  let xs = opaque (iota n)
  in tabulate n (\i ->
       let part = if i == 1 then filter (>= 0) xs else xs[i:]
       in last (scan (+) 0 (tabulate (1 + i % 3) (\j -> part[j % length part]))))
