-- A failure in any part of any kernel reaches the user with its values, and hangs
-- no barrier or lock. The element at bad, if there is one, indexes out of bounds.
-- ==
-- entry: in_map in_loop in_callee in_reduce in_scan in_histogram in_reduce_operator in_scan_operator under_lock before_loop
-- input { 9000i64 -1i64 } output { 9000i64 }
-- input { 9000i64 0i64 } error: Index \[9007\] out of bounds for array of shape \[(9000|3)\]
-- input { 9000i64 8999i64 } error: Index \[9007\] out of bounds for array of shape \[(9000|3)\]
-- input { 300i64 -1i64 } output { 300i64 }

def ones (n: i64) = opaque (replicate n 1i64)

def fetch [n] (xs: [n]i64) (bad: i64) (i: i64) = xs[if i == bad then n + 7 else i]

entry in_map n bad = i64.sum (opaque (tabulate n (fetch (ones n) bad)))

entry in_loop n bad =
  let xs = ones n
  let nest i = loop x = 0 for _a < n % 7 + 1 do loop x while x < 1 do x + fetch xs bad i
  in i64.sum (opaque (tabulate n nest))

#[noinline]
def pick (i: i64) (at: i64) = ([i, 1, i + 2])[at]

entry in_callee n bad = pick n 1 * i64.sum (tabulate n (\i -> pick i (if i == bad then n + 7 else 1)))

entry in_reduce n bad = i64.sum (tabulate n (fetch (ones n) bad))

entry in_scan n bad = last (scan (+) 0 (tabulate n (fetch (ones n) bad)))

entry in_histogram n bad = i64.sum (hist (+) 0 3 (tabulate n (% 3)) (tabulate n (fetch (ones n) bad)))

-- Counts, and looks up the larger of two positions on the way.
def counting [n] (xs: [n]i64) (bad: i64) (a: i64, i: i64) (b: i64, j: i64) =
  (a * fetch xs bad (i64.max 0 i) + b * fetch xs bad (i64.max 0 j), i64.max i j)

entry in_reduce_operator n bad = (reduce (counting (ones n) bad) (0, -1) (tabulate n (\i -> (1, i)))).0

entry in_scan_operator n bad = (last (scan (counting (ones n) bad) (0, -1) (tabulate n (\i -> (1, i))))).0

entry under_lock n bad =
  i64.sum (map (.0) (hist (counting (ones n) bad) (0, -1) 3 (tabulate n (% 3)) (tabulate n (\i -> (1, i)))))

-- The second kernel would index wildly, and never end, on what the first left.
entry before_loop n bad =
  let xs = ones n
  let steps = opaque (tabulate n (fetch xs bad))
  in i64.sum (map (\step -> loop x = 0 while x != 1 do x + step * #[unsafe] xs[step - 1]) steps)

-- A hundred checks in a row are more than lavapipe can nest.
-- ==
-- entry: many_checks
-- input { [1i64, 2i64, 0i64] } output { [1i64, 2i64, 0i64] }
-- input { [1i64, 2i64, 5i64] } error: Index \[5\] out of bounds for array of shape \[3\]

entry many_checks (next: []i64) =
  let five i = next[next[next[next[next[i]]]]]
  let twenty i = five (five (five (five i)))
  in map (\i -> twenty (twenty (twenty (twenty (twenty i))))) (indices next)

-- So are a hundred in the body of a loop.
-- ==
-- entry: many_checks_in_a_loop
-- input { 2i64 [1i64, 2i64, 0i64] } output { [2i64, 0i64, 1i64] }
-- input { 2i64 [1i64, 2i64, 5i64] } error: Index \[5\] out of bounds for array of shape \[3\]

entry many_checks_in_a_loop (rounds: i64) (next: []i64) =
  let five i = next[next[next[next[next[i]]]]]
  let twenty i = five (five (five (five i)))
  in map (\start -> loop i = start for _round < rounds do twenty (twenty (twenty (twenty (twenty i))))) (indices next)
