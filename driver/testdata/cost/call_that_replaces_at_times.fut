-- A function that seldom replaces the array which it consumes does not copy it in a thread.

#[noinline]
def reset_if_even [n] (table: *[n][3]i64) (k: i64) : *[n][3]i64 = if k % 2 == 1 then table else replicate n (replicate 3 k)

def main (n: i64) = tabulate 3 (\column -> (loop table = replicate n (replicate 3 1) for _trip < n do reset_if_even table 1)[1, column])
