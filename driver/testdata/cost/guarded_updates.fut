-- Each arm of a branch under a map updates one of two arrays, and neither is copied.

def main (n: i64) = let k = n/n in tabulate 3 (\r -> let (a,b,c) = (loop (a,b,c) = (iota n, replicate n 1f32, 0) for i < n do
  if (a[i] + r) % 2 == 0 then (scatter a (tabulate k (+i)) (iota k), b, c+1) else (a, b with [i] = 2, c)) in i64.sum a + i64.f32 (f32.sum b) + c)
