-- The host's own loads and stores, in turn with kernels that use the same arrays.
-- ==
-- input { 4 1 } output { [0, 2, 6, 12] 20 }
-- input { 300 3 } auto output
-- compiled input { 100000 2 } auto output

def main (n: i64) (rounds: i32) =
  let xs =
    loop xs = iota n for _round < rounds do
      let summed = loop xs for i in 1..<n do xs with [i] = xs[i - 1] + xs[i]
      in map (\x -> x * 2 % 1009) summed
  in (xs, loop total = 0 for i < n do total + xs[i * 7919 % n])
