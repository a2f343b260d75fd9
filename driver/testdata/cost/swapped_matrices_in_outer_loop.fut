-- The columns of the result are summed, in a loop around the one that swaps.

def main (n: i64) =
  tabulate n (\r ->
    let sums =
      loop sums = replicate n 1i64 for _round < 2 do
        let (a, _) =
          loop (a, b) = (replicate 3 sums, replicate 3 (replicate n 2i64)) for i < n do
            if i == 1 + r % 2 then (b, replicate 3 (replicate n i)) else (a, b with [1, r] = i)
        in map i64.sum (transpose a)
    in sums[r])
