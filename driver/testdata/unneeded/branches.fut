-- Memory is not needed for a branch or loop that no point enters.

def lookup (k: i64) (x: i64) = (scan (+) 0 (map (+ x) (iota k)))[x]

-- ==
-- entry: in_branch in_loop in_call
-- input { 4i64 [-1i64, 2] } output { [0i64, 9] }
-- input { 4000000000000i64 [-1i64, -2] } output { [0i64, 0] }
-- input { -4i64 [-1i64, -2] } output { [0i64, 0] }
-- input { 4000000000000i64 [-1i64, 2] } error: [Oo]ut of (device )?memory
entry in_branch k = map (\x -> if x < 0 then 0 else lookup k x)
entry in_loop k = map (\x -> loop _ = 0 for _trip < x do lookup k x)
#[noinline] def guarded k x = if x < 0 then 0 else lookup k x
entry in_call k = map (guarded k)

-- ==
-- entry: by_flag
-- input { false 4000000000000i64 [1i64, 2] } output { [0i64, 0] }
-- input { true 4i64 [1i64, 2] } output { [3i64, 9] }
entry by_flag (on: bool) k = map (\x -> if on then lookup k x else 0)

-- What leaves a loop of no trips is not made either.
-- ==
-- entry: hoisted
-- compiled input { 0i64 1000000i64 } output { 0i64 }
-- input { 2i64 3i64 } output { 3i64 }
entry hoisted (trips: i64) (n: i64) =
  let xs = opaque (iota n)
  in loop sum = 0 for i < trips do sum + (map (\x -> scan (+) 0 (map (+ x) xs)) xs)[i, i]

-- A map that is known to have no points needs nothing for them.
-- ==
-- entry: no_points
-- input { 3i64 } output { empty([0]i64) }
entry no_points (trips: i64) =
  let size = 4000000000000
  let swapped (x: i64) = loop (a, b) = (replicate size x, replicate size 2) for _trip < trips do (b, a)
  in map (\x -> (swapped x).0[0]) (opaque (iota 0))

-- Nor does a workgroup run the loop of an inner map that has no points.
-- ==
-- entry: idle_group
-- input { [1i64, 2] 0i64 1000000000000i64 } output { [1i64, 2] }
-- input { [1i64, 2] 2i64 1i64 } output { [13i64, 18] }
entry idle_group (xs: []i64) (width: i64) (trips: i64) =
  let summed (x: i64) = loop ys = map (+ x) xs for _trip < trips do scan (+) 0 ys
  in map (\x -> x + i64.sum (tabulate width (\i -> (summed (x + i))[1]))) xs
