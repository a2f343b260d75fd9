-- Functions that stay functions inside kernels.

def odds = filter (\x -> x % 2 == 1) (iota (opaque 8))

#[noinline]
def odd (i: i64) = odds[i]

#[noinline]
def add_one (a: i64) (b: i64) = a + b + odd 0 - 1

-- A constant of computed size, reached from a map, an operator and the host.
-- ==
-- entry: constants
-- input { [3i64, 0i64] } output { [7i64, 1i64] 11i64 }
-- input { [0i64, 4i64] } error: Index \[4\] out of bounds for array of shape \[4\].*threads.fut:6
entry constants (is: []i64) =
  let xs = map odd is
  in (xs, reduce add_one 0 xs + odd 1)

#[noinline]
def dot [n] (xs: [n]i32) (ys: [n]i32) = i32.sum (map2 (*) xs ys)

-- The arguments are a row, a column, and an array in private memory.
-- ==
-- entry: spaces
-- input { [[1, 2], [3, 4]] } output { [7, 22] [5, 11] 11 }
entry spaces (m: [2][2]i32) =
  (map2 dot m (transpose m), map (\r -> dot [r[1], r[0]] [2, 1]) m, dot m[0] m[1])

-- The result and the scratch have sizes that the function computes.
#[noinline]
def padded_sums [n] (xs: [n]i32) : [n + 1]i32 =
  let sums = scan (+) 0 (xs ++ [10])
  in map (\i -> sums[n - i]) (iota (n + 1))

-- ==
-- entry: memory
-- input { [[1, 2], [3, 4], [5, 6]] } output { [[13, 3, 1], [17, 7, 3], [21, 11, 5]] [13, 3, 1] }
entry memory (xss: [][]i32) = (map padded_sums xss, padded_sums xss[0])

#[noinline]
def cross (a: [3]f32) (b: [3]f32) = tabulate 3 (\i -> a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])

#[noinline]
def longer (a: [3]f32) (b: [3]f32) = if f32.sum (map f32.abs a) > f32.sum (map f32.abs b) then a else b

-- Private results pass from call to call, in the kernel of a reduction.
-- ==
-- entry: private
-- input { [[1f32, 0f32, 0f32], [0f32, 3f32, 0f32]] } output { 10f32 }
entry private (vs: [][3]f32) = f32.sum (map (\v -> f32.maximum (longer v (cross v [0, 0, v[1]]))) vs)

#[noinline]
def bump [n] (xs: *[n]i32) (i: i64) : *[n]i32 = xs with [i] = xs[i] + 1

#[noinline]
def count [m] (n: i64) (is: [m]i64) = loop counts = replicate n 0 for i in is do bump counts i

-- ==
-- entry: in_place
-- input { 3i64 [[0i64, 2i64, 0i64], [1i64, 1i64, 1i64]] } output { [[2, 0, 1], [0, 3, 0]] }
-- input { 2i64 [[0i64, 1i64, 0i64], [1i64, 2i64, 1i64]] } error: Index \[2\] out of bounds
entry in_place n (iss: [][]i64) = map (count n) iss

#[noinline]
def triangle (n: i64) = i64.sum (scan (+) 0 (iota n))

-- The memory differs between threads, so this call is inlined after all.
-- ==
-- entry: irregular
-- input { [0i64, 3i64, 4i64] } output { [0i64, 4i64, 10i64] }
entry irregular (ns: []i64) = map triangle ns

#[noinline]
def before (xs: []i32) (i: i64) = if i == 0 then 0 else xs[i - 1]

-- In a workgroup the scanned row is in shared memory.
-- ==
-- entry: shared
-- input { [[1, 2, 3], [4, 5, 6]] } output { [[46, 47, 49], [322, 326, 331]] }
entry shared [n] (xss: [][n]i32) =
  #[flattening(only_intra)]
  map (\xs ->
         let sums = scan (+) 0 xs
         let whole = dot sums sums
         in tabulate n (\i -> whole + before sums i))
      xss

#[noinline]
def window (k: i64) (x: i32) = scan (+) 0 (replicate (k + 1) x)

-- The size is checked in the function, after its memory was allocated outside.
-- ==
-- entry: checked_size
-- input { 1i64 [1, 2] } output { [[1, 2], [2, 4]] }
-- input { -3i64 [1, 2] } error: Range 0..1..<-2 is invalid
entry checked_size k (xs: []i32) = map (window k) xs
