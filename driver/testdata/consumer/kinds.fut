-- Every kind of type that crosses an entry point, under names that are awkward in Go.

type vector = {x: f32, x': f16}
type body = {at: vector, type_: (i8, bool), trail: [2]u64}
type shape = #circle f32 | #polygon [3]vector
type program = {a_b: i32, aB: i32}
type same = {a_b: i32, aB: i32}
type option 'a = #some a | #none

module counter : {
  type~ t
  val new : i64 -> t
  val bump : *t -> *t
  val total : t -> i64
} = {
  type~ t = ?[n].[n]i64
  def new n : t = iota n
  def bump (c: *t) : *t = c with [0] = c[0] + 1
  def total (c: t) = i64.sum c
}

-- | Multiplies `xs` by a factor.
--
-- +build */ is only text here.
entry scale (factor: f32) (xs: []f32) : []f32 = map (* factor) xs

entry scalars (a: i8) (b: u16) (c: f16) (d: bool) () (e: f64) = (e, (), !d, c + c, b + 1, -a)
entry cube (func: [][][]bool) = func
entry units (n: i64) (_: []()) = replicate n ()
entry close () = ()
entry bodies [n] (range: [n]body) : ([n]body, vector) = (range, range[n - 1].at)
entry nested (ctx: {rows: [][]i16, any: (u8, {f: f64})}) = ctx
entry shapes (r: f32) (v: vector) : []shape = [#circle r, #polygon [v, v, v]]
entry radius (err: []shape) (p: i64) : option f32 = match err[p] case #circle r -> #some r case #polygon _ -> #none
entry or_zero (result: option f32) = match result case #some x -> x case #none -> 0
entry orZero (x': program) (any: same) (_: (i32, i32)) = {a_b = x'.aB, aB = any.a_b}
entry (<+>) (float32: f32) (futhark: f32) = assert (float32 != 7 || "`"[0] == 0) (float32 + futhark)
entry new_counter = counter.new
entry bump (c: *counter.t) = counter.bump c
entry total = counter.total

type metric = #dot | #l2
type request = {metric: metric, limit: option f32}

entry answer (r: request) : #refused | #found (#near | #far) {id: i64} =
  match (r.metric, r.limit) case (#l2, #some _) -> #found #far {id = 7} case _ -> #refused
entry to_host [n] (xs: [n]f32) (ys: [n]f32) = map2 (+) xs ys
