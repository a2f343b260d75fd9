-- The host flattens a transpose once, and the threads that copy its elements do not flatten it again.

#[noinline]
def mark [k] (xs: *[k]i64) (seed: i64) : *[k]i64 =
  let at = (seed * 7 + 5) % k
  let count = i64.min 2 (k - at)
  in xs with [at:at + count] = replicate count 1

def main [n] [m] (table: [n][m]i64) =
  tabulate 3 (\i ->
    let all = flatten (transpose table)
    in i64.maximum all + (loop xs = copy all for trip < m do mark xs (trip + i))[1])
