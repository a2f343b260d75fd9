-- Arrays that single threads make and pass around.

-- The state is swapped and reversed, so no buffer may be overwritten early.
-- ==
-- entry: swapping
-- input { [[1, 2, 3], [4, 5, 6]] [1, 3] } output { [[13, 12, 11], [14, 15, 16]] [[3, 2, 1], [4, 5, 6]] }
entry swapping (rows: [][]i32) (rounds: []i32) =
  unzip (map2 (\row k ->
                 let (a, b) = loop (a, b) = (row, map (+ 10) row) for _i < k do (reverse b, reverse a)
                 in if k == 3 then (reverse a, reverse b) else (a, b))
              rows
              rounds)

-- A view that shrinks needs no memory.
-- ==
-- entry: bisect
-- input { [1, 3, 5, 7, 9] [7, 2, 9] } output { [7, 1, 9] }
entry bisect (sorted: []i32) (keys: []i32) =
  map (\key ->
         head (loop part = sorted while length part > 1 do
                 let half = length part / 2
                 in if part[half] <= key then part[half:] else part[:half]))
      keys

-- A small table that each thread updates in place: the ways to pay in coins of 1, 2 and 5.
-- ==
-- entry: private_table
-- input { [0i64, 5, 10] } output { [1, 4, 10] }
entry private_table (amounts: []i64) =
  map (\amount ->
         let ways =
           loop ways = tabulate 11 (\sum -> i32.bool (sum == 0)) for coin in [1, 2, 5] do
             loop ways for sum in coin...i64.max coin amount do
               ways with [sum] = ways[sum] + ways[sum - coin]
         in ways[amount])
      amounts

-- Sizes that differ between rows, and recursion, leave the map to the host.
-- ==
-- entry: ragged
-- input { [0i64, 1, 4] } output { [0i64, 0, 10] }
entry ragged (sizes: []i64) = map (\n -> i64.sum (opaque (scan (+) 0 (iota n)))) sizes

def fibonacci (n: i32) : i32 = if n < 2 then n else fibonacci (n - 1) + fibonacci (n - 2)

-- ==
-- entry: recursive
-- input { [0, 1, 10] } output { [0, 1, 55] }
entry recursive = map fibonacci

-- The first array is private, and the second too large for that.
-- ==
-- entry: tuned_small
-- input { [1i64, 5] } output { [28i64, 140] }

-- ==
-- entry: tuned_large
-- input { [1i64, 5] } output { [4950i64, 24750] }

def last_prefix (width: i64) (x: i64) =
  last (opaque (scan (+) 0 (tabulate width (* x))))

def chunk = #[param(chunk)] 8i64

entry tuned_small (xs: []i64) = #[sequential_inner] map (last_prefix chunk) xs

entry tuned_large (xs: []i64) =
  let width = #[param(width)] 100i64
  in #[sequential_inner] map (last_prefix width) xs
