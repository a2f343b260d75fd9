type point = {x: f32, y: f32}
type shape = #circle f32 | #path ([2]i32) point | #none
type ends [n] = {first: [n]i32, last: [n]i32}

module counter : {type t val zero : t val next : t -> t val get : t -> i64} = {
  type t = (i64, bool)
  def zero = (0i64, false)
  def next (n: i64, odd: bool) = (n + 1, !odd)
  def get (n: i64, _: bool) = n
}
type counter = counter.t

-- | Adds up `xs`. Neither */ nor ??/ nor æ upsets C.
#[inline]
entry sum (xs: []i32) = i32.sum xs

entry add (a: i32) (b: i32) = a + b
entry increment (xs: []i32) = map (+ 1) xs
entry scalars (a: i8) (b: u16) (c: u64) (d: f16) (e: f64) (f: bool) = (a - 1, b + 1, c + 1, d * 2, e / 2, !f)
entry flip (m: [][]u8) = transpose m
entry rows (m: [][]i32) = map i32.sum m
entry gather (xs: []i32) (is: []i32) = map (\i -> xs[i]) is
entry dot [n] (xs: [n]i32) (ys: [n]i32) = i32.sum (map2 (*) xs ys)
entry put' (xs: *[]i32) (i: i64) (x: i32) : *[]i32 = xs with [i] = x
entry count (n: i64) = iota n
entry norms (ps: []point) = map (\p -> p.x * p.x + p.y * p.y) ps
entry pairs (ps: [](f32, f32)) = ps
entry span [n] (e: ends [n]) = i32.sum (map2 (-) e.last e.first)
entry sizes (ss: []shape) = map (\s -> match s case #circle r -> r case #path is p -> f32.i32 is[1] + p.y case #none -> -1) ss
entry start () : counter = counter.zero
entry next (c: counter) : counter = counter.next c
entry get (c: counter) = counter.get c
entry greet (x: i32) = #[trace(hello)] x
