-- A function that updates its argument through another is inlined into the threads.
#[noinline]
def g [m] (a: *[m]i64) (i: i64) : *[m]i64 =
 let at = i % m let s = i64.min 2 (m - at) in a with [at:at + s] = replicate s 1i64
#[noinline]
def f [m] (a: *[m]i64) (i: i64) : *[m]i64 = g a (i*7+5)
def main (n: i64) =
 tabulate 3 (\i -> let (a, _) = loop (a: *[n]i64, b: *[n]i64) = (replicate n 1i64, replicate n 1i64) for j < n do (b, f a (i+j)) in a[1])
