-- Assertions, holes and attributes.

-- ==
-- entry: positive
-- input { 2 } output { 2 }
-- input { 0 } error: Assertion is false: \(x > 0\)
entry positive (x: i32) = assert (x > 0) x

-- ==
-- entry: in_a_map
-- input { [1, 2] } output { [2, 4] }
-- input { [1, -2] } error: Assertion is false.*attributes.fut:15.*attributes.fut:17

-- The assertion travels with the function that it guards.
def doubler (x: i32) = assert (x > 0) (\y -> x + y)

entry in_a_map (xs: []i32) = map (\x -> doubler x x) xs

-- ==
-- entry: unfinished
-- input { true } output { 1 }
-- input { false } error: Reached hole of type: i32
entry unfinished c : i32 = if c then 1 else ???

-- ==
-- entry: unchecked
-- input { 0 } output { 0 }
entry unchecked (x: i32) = #[unsafe] positive x

-- ==
-- entry: filled
-- input { [1i64, 0i64] [5, 6] } output { [6, 5] [6, 5] }
entry filled [n] (is: [n]i64) (vs: [n]i32) =
  (scatter (#[scratch] copy vs) is vs, scatter (#[blank] map (+ 1) vs) is vs)

-- ==
-- entry: hints
-- input { [[1, 2], [3, 4]] } output { [6, 10] }
entry hints (xss: [][]i32) =
  #[sequential_inner] map (\xs -> #[opaque] i32.sum xs + i32.i64 (#[param(offset)] 3)) xss
