-- The remainders bound a trip, so a launch makes many trips for one copy of the swapped arrays.
-- grows: launches 1 preferring nothing

def main (n: i64) =
  loop (a, b) = (iota n, replicate n 1i64) for i < n do
    let a = loop a for j < (i + 1) % 3 do
              let new = i64.sum (tabulate (1 + (i + j) % 3) (\k -> b[i] ^ k))
              in a with [i] = new
    in (b, a)
