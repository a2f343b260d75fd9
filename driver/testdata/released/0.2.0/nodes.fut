-- Few kernels, which between them and their host code use every statement and expression
-- of the imperative IR.

def squares = [0i32, 1, 4, 9]

#[noinline]
def square (i: i32) : i32 = squares[i]

-- A constant, a device function that can fail, and the scalar library.
-- ==
-- entry: apply
-- "small" input { [1, 2] } output { [27f32, 80f32] }
entry apply (is: []i32) : []f32 =
  map (\i -> let x = f32.i32 (square i)
             in f32.round (100 * f32.erf (x / 4) + f32.from_bits (f32.to_bits x ^ 0x80000000))) is

-- Barriers, shuffles, fences and atomics.
entry folds (n: i64) : (i32, [3]i32, [3]i64) =
  let sums = scan (+) 0 (tabulate n i32.i64)
  let larger (a, i) (b, j) = if a > b || (a == b && i > j) then (a, i) else (b, j)
  let bins = iota n |> map (% 3)
  in (last sums, hist (+) 0 3 bins sums, hist larger (0, 0) 3 bins (zip sums (iota n)) |> map (.1))

-- Versions behind thresholds, and an arena of shared memory.
entry rows [n][m] (xss: [n][m]i32) : [n][m]i32 =
  map (\xs -> reverse (scan (+) 0 (reverse (scan (+) 0 xs)))) xss

-- Host code: a parameter, a loop, reads, writes, copies, a trace and a check.
entry host (xs: *[]i64) (x: i64) : []i64 =
  let step = #[param(step)] 1
  let x = loop x while x < 100 do x * 2 + step
  let xs[0] = #[trace(first)] xs[1] / x
  in xs ++ xs

-- A loop in one workgroup.
entry steps (trips: i64) (xs: []i32) : []i32 = loop xs for _t < trips do scan (+) 0 xs
