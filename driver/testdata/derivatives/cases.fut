-- Derivatives whose values are known, of what the random programs do not have.

-- A function that calls its own derivative, up to the limit and beyond.
-- ==
-- entry: tower_forward tower_reverse
-- input { 0 1.0 } output { 1.0 }
-- input { 3 2.0 } output { 48.0 }
-- input { 7 2.0 } error: nest more than 5 deep
def pushed (k: i32) (x: f64) : f64 = if k == 0 then x ** 4 else jvp (pushed (k - 1)) x 1
def pulled (k: i32) (x: f64) : f64 = if k == 0 then x ** 4 else vjp (pulled (k - 1)) x 1
entry tower_forward = pushed
entry tower_reverse = pulled

-- ==
-- entry: recursion_on_halves
-- input { [1.0, 2.0, 3.0] } output { [6.0, 3.0, 2.0] 11.0 }
def product [n] (xs: [n]f64) : f64 = if n == 1 then xs[0] else product xs[:n / 2] * product xs[n / 2:]
entry recursion_on_halves (xs: []f64) = (vjp product xs 1, jvp product xs (map (const 1) xs))

-- ==
-- entry: recursion_decides_size
-- input { 2.0 } output { 17.0 17.0 }
def powers (x: f64) (k: i32) : []f64 = if k == 0 then [] else map (* x) (powers x (k - 1)) ++ [x]
entry recursion_decides_size (x: f64) = let f y = f64.sum (powers y 3) in (vjp f x 1, jvp f x 1)

-- The checks of a function stay, although its value is not used.
-- ==
-- entry: checks_fixed checks_marching checks_roaming
-- input { [1.0, 2.0] 5i64 } error: out of bounds
entry checks_fixed (xs: []f64) (i: i64) = vjp (\xs -> f64.sum (map (\_ -> xs[i]) xs)) xs 1
entry checks_marching (xs: []f64) (n: i64) = vjp (\xs -> f64.sum (tabulate n (\i -> xs[i]))) xs 1
entry checks_roaming (xs: []f64) (n: i64) = vjp (\xs -> f64.sum (tabulate n (\i -> xs[i * i]))) xs 1

-- ==
-- entry: bounded
-- input { 4 } output { 32.0 }
-- input { 5 } error: more often than its bound of 4
entry bounded (k: i32) = vjp (\x -> (#[bound(4)] loop (i, y) = (0, 1) while i < k do (i + 1, y * x)).1) 2f64 1

-- ==
-- entry: negative_trips
-- input { -3 } output { 1.0 }
entry negative_trips (k: i32) = vjp (\x -> loop y = x for _i < k do y * y) 2f64 1

-- ==
-- entry: sum_types units
-- input { 3.0 } output { 6.0 6.0 }
type option = #none | #some f64 [2]f64
entry sum_types (x: f64) =
  let f (o: option) = match o case #none -> 0 case #some y v -> y * v[0]
  in (jvp f (#some x [x, x]) (#some 1 [1, 1]), vjp (\y -> #some (y * y) [y, y] : option) x (#some 1 [0, 0]))
entry units (x: f64) =
  ((jvp (\((), y) -> ((), y * y)) ((), x) ((), 1)).1, (vjp (\(u, y) -> (u, y * y)) ([()], x) ([()], 1)).1)

-- ==
-- entry: booleans
-- input { [true, false] [1.0, 2.0] } output { [1.0, 0.0] }
entry booleans (bs: []bool) (xs: []f64) =
  let f (bs, xs) = (and bs, map not bs, f64.sum (map2 (\b x -> f64.bool b * x) bs xs))
  in (vjp f (bs, xs) (true, bs, 1)).1

-- ==
-- entry: in_constant
-- input { 3.0 } output { 9.0 }
def table = vjp (\(v: [2]f64) -> v[0] * v[1]) [1, 3] 1
entry in_constant (x: f64) = vjp (\y -> y * table[0] * x) x 1

-- A captured variable is constant, even if it is also the argument.
-- ==
-- entry: captured_argument
-- input { 3.0 } output { 3.0 1.0 }
entry captured_argument (x: f64) = (jvp (\y -> x * y) x 1, vjp (\a -> a * jvp (\b -> a + b) a 1) x 1)

-- A custom adjoint is for the argument, and what the function captures gets the usual one.
-- ==
-- entry: custom_tape
-- input { [3.0, 1.0] 2.0 } output { [7.0, 3.0] 4.0 }
entry custom_tape (xs: []f64) (c: f64) =
  vjp (\(xs, c) -> f64.sum (map (with_vjp_tape (\x -> (x + x + 1, c * x)) (\(t, d) -> t * d)) xs)) (xs, c) 1

-- ==
-- entry: custom_size
-- input { [3.0, -1.0, 2.0] } output { [2.0, 0.0, 2.0] }
def twice [n] (xs: [n]f64) = with_vjp (\ys -> ys ++ ys) (\_ d -> let (a, b) = split d in map2 (+) a b) xs
entry custom_size (xs: []f64) = vjp (\xs -> f64.sum (twice (filter (> 0) xs))) xs 1

-- ==
-- entry: many_tangents
-- input { [3.0, 2.0] } output { [9.0, 4.0, 3.0, 2.0] [[6.0, 4.0, 1.0, 1.0], [0.0, 0.0, 0.0, 0.0]] }
entry many_tangents [n] (xs: [n]f64) = jmp2 (\xs -> map (** 2) xs ++ xs) xs [replicate n 1, replicate n 0]

-- ==
-- entry: irregular
-- input { [1.0, 2.0, 3.0] } output { [4.0, 4.0, 0.0] }
entry irregular [n] (xs: [n]f64) = vjp (\xs -> f64.sum (tabulate n (\i -> f64.sum (map (** 2) xs[:i])))) xs 1

-- ==
-- entry: while_in_map
-- input { [4.0, 100.0] } output { [0.25, 0.05] }
entry while_in_map (xs: []f64) =
  map (\x -> vjp (\a -> loop y = a while f64.abs (y * y - a) > 1e-12 do (y + a / y) / 2) x 1) xs

-- The first and second derivatives of a product with zeros in it.
-- ==
-- entry: zero_factors
-- input { [0.0, 2.0, 3.0] } output { [6.0, 0.0, 0.0] [5.0, 3.0, 2.0] }
-- input { [0.0, 0.0, 3.0] } output { [0.0, 0.0, 0.0] [3.0, 3.0, 0.0] }
entry zero_factors (xs: []f64) = jvp2 (\xs -> vjp f64.product xs 1) xs (map (const 1) xs)

-- The first of equal extremes gets the derivative, and a NaN gets none.
-- ==
-- entry: ties
-- input { [f64.nan, 2.0, 1.0, 2.0] } output { [0.0, 1.0, 0.0, 0.0] [0.0, 1.0, 0.0, 0.0] }
entry ties [n] (xs: [n]f64) =
  (vjp f64.maximum xs 1, tabulate n (\i -> jvp f64.maximum xs (replicate n 0 with [i] = 1)))

-- An arm that is not taken adds nothing, not even zero times infinity.
-- ==
-- entry: guarded_root
-- input { 0.0 [1.0, 2.0] } output { [2.0, 2.0, 1.0] }
-- input { -1.0 [1.0, 2.0] } output { [2.0, 2.0, 1.0] }
entry guarded_root (x: f64) (ys: []f64) =
  [ vjp (\x -> f64.sum (map (\y -> if x * y > 0 then f64.sqrt x * y else x) ys)) x 1
  , vjp (\x -> loop s = 0 for y in ys do s + (if x * y > 0 then y / x + f64.log x else x)) x 1
  , vjp (\x -> if x > 0 then 1 / x else x) x 1
  ]

-- Nor does a product in such an arm, though it is cheap enough to make in any case.
-- ==
-- entry: masked
-- input { [1.0, 2.0, 3.0] [5.0, f64.nan, f64.inf] } output { [10.0, 0.0, 0.0] [10.0, 0.0, 0.0] }
entry masked (xs: []f64) (ys: []f64) =
  let loss xs = f64.sum (map2 (\x y -> if f64.isnan y || f64.isinf y then 0 else x * x * y) xs ys)
  let gradient xs = vjp loss xs 1
  in (gradient xs, vjp gradient xs (map (const 1) xs))

-- Nor does a body that never runs.
-- ==
-- entry: no_iterations
-- input { 0.0 empty([0]f64) } output { [1.0, 0.0] }
-- input { 4.0 [3.0] } output { [3.0, 3.0] }
entry no_iterations [n] (x: f64) (ys: [n]f64) =
  [ vjp (\x -> loop a = x for _i < n do a * f64.sqrt x) x 1
  , vjp (\x -> f64.sum (map (\y -> y * (x / f64.i64 n + 1)) ys)) x 1
  ]

#[noinline]
def root_of (x: f64) = f64.sqrt x

-- That holds too for inner work that is the same in every iteration.
-- ==
-- entry: invariant_work
-- input { 0.0 empty([0]f64) [1.0, 4.0] } output { [0.0, 0.0, 0.0, 1.0, 0.0] }
-- input { 4.0 [2.0] [1.0, 4.0] } output { [1.5, 2.5, 2.0, 1.75, 0.5] }
entry invariant_work [n] [m] (x: f64) (ys: [n]f64) (zs: [m]f64) =
  let roots x = f64.sum (map (\z -> f64.sqrt (x * z)) zs)
  in [ vjp (\x -> f64.sum (map (\y -> y * roots x) ys)) x 1
     , vjp (\x -> f64.sum (map (\y -> let r = f64.sqrt x in y * f64.sum (map (* r) zs)) ys)) x 1
     , vjp (\x -> f64.sum (map (\y -> y * (loop a = 0 for _i < m do a + f64.sqrt (4 * x))) ys)) x 1
     , vjp (\x -> loop a = x for _i < n do a + roots x) x 1
     , vjp (\x -> f64.sum (map (\y -> y * root_of x) ys)) x 1
     ]

-- ==
-- entry: fold_of_prefix
-- input { [1.0, 2.0, 3.0, 4.0] } output { [3.0, 2.0, 0.0, 0.0] }
entry fold_of_prefix [n] (xs: [n]f64) = vjp (\xs -> reduce (\x y -> x + y + x * y) 0 (take (n / 2) xs)) xs 1

-- The outer loop records adjoints whose number the inner one computes.
-- ==
-- entry: strided_inner_loop
-- input { [1.0, 2.0, 3.0, 4.0] } output { [0.0, 40.0, 0.0, 40.0] }
entry strided_inner_loop [n] (xs: [n]f64) =
  let weighed (ws: [n]f64) x = loop s = 0 for i < n do loop s for k in 1..3..<n do s + ws[k] * x
  in vjp (\ws -> f64.sum (map (weighed ws) xs)) xs 1

-- ==
-- entry: convolution
-- input { [[1.0, 2.0], [3.0, 4.0]] [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 2.0]] }
-- output { [[20.0, 60.0, 40.0], [80.0, 208.0, 136.0], [60.0, 164.0, 112.0]] }
-- input { [[2.0]] empty([0][0]f64) } output { empty([0][0]f64) }
entry convolution [r] [h] [w] (k: [r][r]f64) (x: [h][w]f64) =
  let at (x: [h][w]f64) i j = f64.sum (map2 (*) (flatten k) (flatten (x[i:i + r, j:j + r] :> [r][r]f64)))
  in vjp (\x -> f64.sum (map f64.sum (tabulate_2d (h - r + 1) (w - r + 1) (\i j -> at x i j ** 2)))) x 1

-- The windows cover most of the array, or little of it.
-- ==
-- entry: some_windows
-- input { 4i64 [1.0, 2.0, 3.0, 4.0, 5.0, 6.0] } output { [10.0, 36.0, 54.0, 72.0, 56.0, 0.0] }
-- input { 2i64 [1.0, 2.0, 3.0, 4.0, 5.0, 6.0] } output { [10.0, 36.0, 32.0, 0.0, 0.0, 0.0] }
entry some_windows (count: i64) (xs: []f64) =
  vjp (\xs -> f64.sum (tabulate count (\i -> f64.sum (tabulate 2 (\a -> f64.i64 (a + 1) * xs[i + a])) ** 2))) xs 1

-- The gradient of a recurrence per row, less the slopes that forward mode finds.
def gradient_errors [n] (step: [n][n]f64 -> [n]f64 -> [n]f64 -> i64 -> f64) (ws: [n][n]f64) =
  let f ws = f64.sum (map (\xs -> f64.sum (loop hs = xs for _i < n do tabulate n (step ws xs hs))) ws)
  let slope i j = jvp f ws (tabulate_2d n n (\k l -> f64.bool (k == i && l == j)))
  in map2 (map2 (-)) (vjp f ws 1) (tabulate_2d n n slope)

-- The sum for the weights moves out of the loop. The contributions to xs stay, and are made once.
-- ==
-- entry: contributes_beside_sum contributes_in_branch_of_sum
-- input { [[1.0, 2.0], [3.0, -1.0]] } output { [[0.0, 0.0], [0.0, 0.0]] }
entry contributes_beside_sum [n] (ws: [n][n]f64) =
  gradient_errors (\ws xs hs r -> f64.sum (map2 (*) ws[r] hs) + xs[(r * r + 1) % n]) ws

entry contributes_in_branch_of_sum [n] (ws: [n][n]f64) =
  let scaled (xs: [n]f64) r c x = if c % 2 == 0 then x * xs[i64.f64 xs[r] % n] else x
  in gradient_errors (\ws xs hs r -> f64.sum (tabulate n (\c -> scaled xs r c (ws[r, c] * hs[c])))) ws

-- The number of rows is negative only where there is no point to take them.
-- ==
-- entry: rows_for_no_points
-- input { empty([0][0]f64) } output { empty([0][0]f64) }
-- input { [[1.0, 2.0], [3.0, 4.0]] } output { [[4.0, 8.0], [0.0, 0.0]] }
entry rows_for_no_points [n] (rows: [n][n]f64) =
  let weight row = f64.sum (map2 (*) row (scan f64.max 0 row))
  let at rows i = f64.sum (take (n - 1 - 2 % n) (map (\row -> f64.i64 i + weight row) rows))
  in vjp (\rows -> f64.sum (tabulate n (at rows))) rows 1
