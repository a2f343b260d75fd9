-- Linking leaves no abstract type, so the entry points show what each one stood for.

module type vector = {
  type vec 'a
  val length : i64
  val map 'a 'b : (a -> b) -> vec a -> vec b
  val to_array 'a : vec a -> [length]a
}

module single : vector = {
  type vec 'a = a
  def length = 1i64
  def map f x = f x
  def to_array x = replicate length x
}

module fixed (P: {val n : i64}) : vector = {
  def length = P.n
  type vec 'a = [length]a
  def map = map
  def to_array = id
}

module joined (A: vector) (B: vector) : vector = {
  type vec 'a = (A.vec a, B.vec a)
  def length = A.length + B.length
  def map f (a, b) = (A.map f a, B.map f b)
  def to_array (a, b) = sized length (A.to_array a ++ B.to_array b)
}

module three = joined (fixed {def n = 2i64}) single

-- entry: vectors : ([length]i32, i32) -> [length]f32
entry vectors (v: three.vec i32) = three.to_array (three.map f32.i32 v)

-- Refinement of a nested module, and a prelude module as an argument.
module type engine = {
  type state
  module int: integral
  val next : state -> (state, int.t)
}

module linear (T: integral) : engine with int.t = T.t = {
  type state = T.t
  module int = T
  def next (s: state) = T.((s * u8 5 + u8 1, s))
}

module uniform (R: real) (E: engine) = {
  open R
  def draw s = let (s, x) = E.next s in (s, i64 (E.int.to_i64 x) / pi)
}

module small = linear u16
module dice = uniform f64 small

-- entry: random : u16 -> (u16, f64)
entry random s = let (s, x) = dice.draw s in (s, dice.sqrt x)

-- Parametric modules as arguments, behind a module type that asks less of them.
module type value = { type t val x : t }
module twice (F: value -> value) (X: value) = F (F X)
module paired (X: {type t val x : t}) = { type t = (X.t, X.t) def x = copy (X.x, X.x) }
module four = twice paired { type t = bool def x = true }

-- entry: higher_order : ((bool, bool), (bool, bool))
entry higher_order = four.x

-- Two applications agree on a size that comes from the same argument.
module zeros (P: {val n : i64}) = { def xs = replicate P.n 0i32 }
module ten = { def n = 10i64 }
module first = zeros ten
module second = zeros ten

-- entry: shared_size : [n](i32, i32)
entry shared_size = zip first.xs second.xs

-- A size-lifted type hides its sizes, also from the linked program.
module bag : { type~ t val of [n] : [n]i32 -> t val both : t -> t -> t val count : t -> i64 } = {
  type~ t = []i32
  def of = id
  def both = concat
  def count = length
}

-- entry: hidden_sizes : []i32 -> ([]i32, i64)
entry hidden_sizes (b: bag.t) = (bag.both b (bag.of [1]), bag.count b)

-- A polymorphic value of a module in one of its own sizes.
module padded : { type t [n] val width 'a : a -> i64 val row [n] : (x: t [n]) -> [width x]u8 } = {
  type t [n] = [n]bool
  def width _ = 4i64
  def row [n] (x: t [n]) = replicate (width x) 0u8
}

-- entry: dependent : [n]bool -> [width x]u8
entry dependent [n] (x: padded.t [n]) = padded.row x

module type shadowing = { type t include value }
--                               ^ warning: shadows the type `t`

-- A function does not hide a module of its name from its own body.
module converting = { def u16 (x: u8) : u16 = u16.u8 x }
