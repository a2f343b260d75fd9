-- Sizes that come from values, from types, and from branches and loops.

-- ==
-- entry: agree
-- input { 2i64 [1, 2] [3, 4, 5] } output { 3 }
-- input { 2i64 [1, 2] [3, 4] } error: entry point arguments have invalid sizes
-- input { 1i64 [1, 2] [3, 4] } error: entry point arguments have invalid sizes
entry agree (n: i64) (xs: [n]i32) (_: [n + 1]i32) = i32.sum xs

-- ==
-- entry: coerce
-- input { [1] 1i64 } output { [1] }
-- input { [1] 3i64 } error: Value of shape \[1\] cannot match shape of type "\[3\]i32"
entry coerce (xs: []i32) n = xs :> [n]i32

-- ==
-- entry: grid
-- input { [1, 2, 3, 4] 1i64 4i64 } output { [[1, 2, 3, 4]] }
-- input { [1, 2, 3, 4] -2i64 -2i64 } error: Cannot unflatten array of shape \[4\] to array of shape \[-2\]\[-2\]
entry grid (xs: []i32) n m = unflatten (xs :> [n * m]i32)

-- A map without rows still knows their size.
-- ==
-- entry: rows
-- input { empty([0]i32) 2i64 } output { empty([0][3]i32) }
-- input { [5] 1i64 } output { [[5, 5]] }
-- input { [5] -3i64 } error: Range 0..1..<-2 is invalid
entry rows (xs: []i32) k = map (\x -> replicate (k + 1) x) xs

-- ==
-- entry: halves
-- input { [1, 2] [3] } output { [2, 3] [4] [9, 9, 9] }
entry halves [n] [m] (xs: [n]i32) (ys: [m]i32) =
  let (a: [n]i32, b: [m]i32) = split (map (+ 1) (xs ++ ys))
  in (a, b, rep 9 : [n + m]i32)

-- ==
-- entry: either
-- input { true [1, 2] } output { [1, 2, 1, 2] 4i64 }
-- input { false [1, 2] } output { [2] 1i64 }
entry either c (xs: []i32) =
  let [k] (ys: [k]i32) = if c then xs ++ xs else filter (> 1) xs
  in (ys, k)

-- ==
-- entry: grow
-- input { [1, 2] 5i64 } output { [1, 2, 1, 2, 1, 2, 1, 2] }
entry grow (xs: []i32) n = loop xs while length xs < n do xs ++ xs

-- The size is read off the array, since computing it again would give another.
-- ==
-- entry: stale
-- input { [2i64] } output { [1i64, 2i64] [9i64] }
entry stale (xs: *[]i64) =
  let ys = iota xs[0]
  let xs[0] = 9
  in (map2 (+) ys (rep 1), xs)

-- ==
-- entry: units
-- input { [1, -2, 3] } output { 2i64 }
entry units (xs: []i32) = length (map (\_ -> ()) (filter (> 0) xs))

-- ==
-- entry: pieces
-- input { [2i64, 0i64, 3i64] } output { [0i64, 2i64, 2i64] [0i64, 1i64, 0i64, 1i64, 2i64] }
entry pieces (ns: []i64) = let (_, _, offsets, all) = flatmap' (\n -> iota n) ns in (offsets, all)

-- ==
-- entry: never_valid
-- input { [1] } error: Range 0..1..<-1 is invalid
entry never_valid (xs: []i32) = map (\x -> replicate (-1) x) xs

module bag : {
  type~ t
  val make : i64 -> t
  val double : t -> t
  val size : t -> i64
} = {
  type~ t = []i64
  def make n : t = iota n
  def double (b: t) : t = b ++ b
  def size (b: t) = length b
}

-- ==
-- entry: hidden
-- input { 3i64 } output { 24i64 }
entry hidden n = bag.size (loop b = bag.make n for _i < 3 do bag.double b)
