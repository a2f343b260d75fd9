-- Some points swap their arrays after a call that scatters into one.

#[noinline]
def mark [n] (xs: *[n]i64) (at: i64) : *[n]i64 =
  loop xs for j < at % 3 do scatter xs (tabulate (opaque 2) (+ at)) (tabulate (opaque 2) (+ j))

def main (n: i64) =
  tabulate 3 (\r ->
    let (a, _) =
      loop (a, b) = (replicate n 1i64, replicate n 2i64) for i < n do
        if r != 1 then (b, mark a i) else (a, b with [i] = i)
    in a[1])
