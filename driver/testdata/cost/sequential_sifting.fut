-- Inner loops, guards and calls that update a long array in place are one kernel.
-- grows: launches 1 preferring nothing

#[noinline]
def exchange [n] (xs: *[n]i64) (i: i64) (j: i64) : *[n]i64 = let x = xs[i] let xs[i] = xs[j] in xs with [j] = x

def main [n] (keys: [n]i64) =
  loop xs = copy keys for i < n do
    let above = loop j = i while j > 0 && xs[j / 2] > xs[i] do j / 2
    in if above == i then xs else exchange xs i above
