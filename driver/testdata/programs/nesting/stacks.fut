-- Recursion under a map that threads run with stacks of their own.

def path [n] (next: [n]i64) (i: i64) : i64 = if i < 0 then 0 else 3 * path next next[i] % 1000 + i

-- Some points overflow their first stack, and one its second.
-- ==
-- entry: depths
-- input { 300i64 [0i64, 31, 32, 40, 299, -1] } auto output
entry depths (n: i64) (starts: []i64) = map (path (opaque (tabulate n (\i -> i - 1)))) starts

-- ==
-- entry: failures
-- input { [-1i64, 0, 1] } output { [0i64, 1, 5] }
-- input { [-1i64, 0, 7] } error: Index \[7\] out of bounds
-- input { empty([0]i64) } output { empty([0]i64) }
entry failures (next: []i64) = map (path next) (indices next)

-- The check is in one block, and what it guards in another, after a call.
def checked (xs: []i64) (k: i64) : i64 =
  if k == 0 then 0 else let rest = xs[k:] in checked xs (k - 1) + (if null rest then 0 else rest[0])

-- ==
-- entry: views
-- input { [5i64, 6, 7] [0i64, 2, 3] } output { [0i64, 13, 13] }
-- input { [5i64, 6, 7] [0i64, 4] } error: out of bounds
entry views (xs: []i64) (ks: []i64) = map (checked xs) ks
