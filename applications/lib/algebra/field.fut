-- | Number types that the other libraries are generic over.

module type field = {
  type t
  val zero : t
  val one : t
  val i64 : i64 -> t
  val + : t -> t -> t
  val - : t -> t -> t
  val * : t -> t -> t
  val / : t -> t -> t
  val neg : t -> t
}

-- | A field with the functions that models are written in.
module type analytic = {
  include field
  val f64 : f64 -> t
  val exp : t -> t
  val log : t -> t
  val sqrt : t -> t
  val < : t -> t -> bool
}

module from_real (R: real) : analytic with t = R.t = {
  open R
  def zero = i64 0
  def one = i64 1
}

-- | What follows from the axioms.
module derived (F: field) = {
  open F

  def sum (xs: []t) : t = reduce_comm (+) zero xs

  def square (x: t) : t = x * x

  def power (x: t) (exponent: i64) : t =
    let (result, _, _) =
      loop (result, x, left) = (one, x, exponent) while left > 0 do
        (if left & 1 == 1 then result * x else result, square x, left >> 1)
    in result
}
