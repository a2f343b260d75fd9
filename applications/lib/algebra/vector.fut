-- | Vectors whose length is part of their module, so that they need no memory.

import "field"

module type vector = {
  type vector 'a
  val length : i64
  val indices : vector i64
  val map 'a 'b : (a -> b) -> vector a -> vector b
  val zip 'a 'b : vector a -> vector b -> vector (a, b)
  val fold 'a : (a -> a -> a) -> vector a -> a
  val get 'a : i64 -> vector a -> a
}

module single : vector = {
  type vector 'a = a
  def length = 1i64
  def indices = 0i64
  def map f x = f x
  def zip x y = (x, y)
  def fold _ x = x
  def get _ x = x
}

module append (X: vector) (Y: vector) : vector = {
  type vector 'a = (X.vector a, Y.vector a)
  def length = X.length + Y.length
  def indices = (X.indices, Y.map (+ X.length) Y.indices)
  def map f (xs, ys) = (X.map f xs, Y.map f ys)
  def zip (xs, ys) (us, vs) = (X.zip xs us, Y.zip ys vs)
  def fold op (xs, ys) = X.fold op xs `op` Y.fold op ys
  def get i (xs, ys) = if i < X.length then X.get i xs else Y.get (i - X.length) ys
}

module pair = append single single
module triple = append pair single

module type space = {
  type scalar
  type t
  val tabulate : (i64 -> scalar) -> t
  val get : i64 -> t -> scalar
  val all : scalar -> t
  val map2 : (scalar -> scalar -> scalar) -> t -> t -> t
  val fold : (scalar -> scalar -> scalar) -> t -> scalar
  val + : t -> t -> t
  val - : t -> t -> t
  val * : t -> t -> t
  val scale : scalar -> t -> t
  val dot : t -> t -> scalar
  val unit : t -> t
}

module space (V: vector) (A: analytic) : space with scalar = A.t = {
  type scalar = A.t
  type t = V.vector scalar

  def tabulate (f: i64 -> scalar) = V.map f V.indices
  def get i (v: t) = V.get i v
  def all x = tabulate (const x)
  def map2 (f: scalar -> scalar -> scalar) a b = V.map (uncurry f) (V.zip a b)
  def fold op (v: t) = V.fold op v
  def (+) = map2 (A.+)
  def (-) = map2 (A.-)
  def (*) = map2 (A.*)
  def scale k (v: t) = V.map (k A.*) v
  def dot a b = fold (A.+) (a * b)
  def unit v = scale A.(one / sqrt (dot v v)) v
}
