-- A function that stays a call updates its argument in place.

#[noinline] def bump (a: *[]i64) (i: i64) (r: i64): *[]i64 = if a[i] % 2 == r then a with [i] = r else a
def main (n: i64) = let k = n/n in tabulate 3 (\r -> i64.sum (loop a = iota n for i < n do
  bump (scatter a (tabulate k (+i)) (iota k)) i r))
