-- An unused result or argument is dropped with its checks, whether or not the call is inlined.

#[noinline] def both (xs: []i32) (i: i64) (extra: i32) = (length xs, xs[i] + extra)
#[noinline] def passed_on xs i extra = both xs i extra
def countdown (n: i64) (junk: i32) : (i64, i32) =
  if n == 0 then (0, junk) else let (a, b) = countdown (n - 1) (10 / junk) in (a + 1, b)
def table = (5i64, (opaque [1, 2])[opaque 7i64])

-- ==
-- entry: direct indirect in_threads carried recursive constant
-- input { [1, 2, 3, 4, 5] 0 } output { 5i64 }
entry direct xs (zero: i32) = (both xs 99 (1 / zero)).0
entry indirect xs zero = (passed_on xs 99 (1 / zero)).0 + i64.i32 ((passed_on xs 0 zero).1 - 1)
entry in_threads xs (zero: i32) = i64.maximum (map (\x -> (both xs (i64.i32 x * 99) (x / zero)).0) xs)
entry carried xs (zero: i32) = (loop (_, junk) = (0, zero) for _x in xs do both xs 99 (1 / junk)).0
entry recursive (xs: []i32) zero = (countdown (length xs) zero).0
entry constant (_: []i32) (_: i32) = table.0

-- ==
-- entry: needed
-- input { [1, 2] } error: Index \[99\]
entry needed xs = (passed_on xs 99 0).1

-- An unused read does not take the place of an equal one in a branch.
-- ==
-- entry: equal_in_branch
-- input { [1i64, 2] 5i64 false } output { 0i64 }
-- input { [1i64, 2] 5i64 true } error: out of bounds
entry equal_in_branch (xs: []i64) (i: i64) (wanted: bool) =
  let _unused = xs[i]
  in if wanted then xs[i] else 0

#[noinline] def spare_unused (x: i64) (spare: i64) = (x, spare)

-- Nor does one that is an unused argument.
-- ==
-- entry: equal_to_argument
-- input { [1i64, 2] 5i64 false } output { 5i64 }
entry equal_to_argument (xs: []i64) (i: i64) (wanted: bool) =
  let (x, _) = spare_unused i xs[i]
  in if wanted then xs[i] else x
