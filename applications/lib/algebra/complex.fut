-- | Complex numbers over any real type.

import "field"

module type complex = {
  type real
  include field
  val make : real -> real -> t
  val re : t -> real
  val im : t -> real
  val conjugate : t -> t
  val norm : t -> real

  -- | The point of the unit circle at this angle.
  val turn : real -> t
}

module complex (R: real) : complex with real = R.t = {
  type real = R.t
  type t = {re: real, im: real}

  def make re im : t = {re, im}
  def re (z: t) = z.re
  def im (z: t) = z.im
  def i64 n = make (R.i64 n) (R.i64 0)
  def zero = i64 0
  def one = i64 1
  def conjugate (z: t) = z with im = R.neg z.im
  def norm ({re, im}: t) = R.(re * re + im * im)
  def turn angle = make (R.cos angle) (R.sin angle)
  def neg (z: t) = make (R.neg z.re) (R.neg z.im)
  def (a: t) + (b: t) = make (a.re R.+ b.re) (a.im R.+ b.im)
  def (a: t) - (b: t) = a + neg b
  def (a: t) * (b: t) = R.(make (a.re * b.re - a.im * b.im) (a.re * b.im + a.im * b.re))

  def (a: t) / (b: t) =
    let {re, im} = a * conjugate b
    in make (re R./ norm b) (im R./ norm b)
}
