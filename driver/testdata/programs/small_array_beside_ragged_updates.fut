-- The threads of a flattened loop update a ragged array where it is, and a copy of a small one.
-- ==
-- input { 3i64 } output { [14i64, 12, 16] }

def main (n: i64) =
  tabulate n (\i ->
                let last =
                  loop xs = replicate (i + 1) 0 for _round < n do
                    let xs = scan (+) 0 xs
                    let small = opaque [xs[0], i64.sum (map (const 0) xs)]
                    let (xs, small) =
                      loop (xs, small) for k < n - 1 do (xs with [0] = small[k % 2] + k, small with [1] = small[0])
                    in xs with [i] = xs[i] + small[1] + 1
                in i64.sum last)
