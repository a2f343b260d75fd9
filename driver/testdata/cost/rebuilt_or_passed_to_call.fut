-- One point makes its matrix anew. The others pass it to a call that updates it in place.

#[noinline]
def mark [m] (rows: *[2][m]i64) (i: i64) : *[2][m]i64 = rows with [i % 2, i] = i

def main (n: i64) =
  tabulate 3 (\r ->
    i64.sum (flatten (loop rows = replicate 2 (iota n) for i < n do
                        if i == r then replicate 2 (replicate n r) else mark rows i)))
