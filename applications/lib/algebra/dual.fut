-- | Dual numbers, which carry a derivative along. They nest.

import "field"

module type dual = {
  type base
  include analytic
  val dual : base -> base -> t
  val constant : base -> t
  val value : t -> base
  val slope : t -> base
}

module dual (A: analytic) : dual with base = A.t = {
  type base = A.t
  type t = (base, base)

  def dual x dx : t = (x, dx)
  def constant x = dual x A.zero
  def value ((x, _): t) = x
  def slope ((_, dx): t) = dx
  def zero = constant A.zero
  def one = constant A.one
  def i64 = A.i64 >-> constant
  def f64 = A.f64 >-> constant
  def neg ((x, dx): t) = (A.neg x, A.neg dx)
  def exp ((x, dx): t) = A.((exp x, exp x * dx))
  def log ((x, dx): t) = A.((log x, dx / x))
  def sqrt ((x, dx): t) = A.((sqrt x, dx / (i64 2 * sqrt x)))
  def (a: t) < (b: t) = a.0 A.< b.0
  def (a: t) + (b: t) = A.((a.0 + b.0, a.1 + b.1))
  def (a: t) - (b: t) = A.((a.0 - b.0, a.1 - b.1))
  def (a: t) * (b: t) = A.((a.0 * b.0, a.0 * b.1 + a.1 * b.0))
  def (a: t) / (b: t) = A.((a.0 / b.0, (a.1 * b.0 - a.0 * b.1) / (b.0 * b.0)))
}
