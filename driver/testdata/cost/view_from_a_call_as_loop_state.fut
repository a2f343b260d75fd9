-- A call that hands back its argument makes no array, so the loop does not write that over its state.

#[noinline]
def first [n] (xs: [n]i64) (_seed: i64) : [n]i64 = xs

def main (n: i64) =
  let table = opaque (replicate n (replicate 3 1i64))
  in tabulate 3 (\i ->
       i64.sum (loop xs = replicate n 1 for trip < n do
                  if i % 2 == 0 then first (transpose table)[1] (trip + i) else xs))
