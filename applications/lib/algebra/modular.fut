-- | Integers modulo a prime below 2³².

import "field"

module type modular = {
  include field
  val modulus : u64
  val residue : t -> u64
}

module modular (P: {val prime : u64}) : modular = {
  type t = u32

  def modulus = P.prime
  def residue = u64.u32
  def reduced (x: u64) : t = u32.u64 (x % modulus)
  def zero = 0u32
  def one = 1u32
  def times a b = reduced (residue a * residue b)

  -- By Fermat's little theorem.
  def inverse (a: t) : t =
    (loop (result, a) = (one, a) for bit < 32 do
       (if u64.get_bit bit (modulus - 2) == 1 then times result a else result, times a a)).0

  def i64 (n: i64) : t = u32.i64 (n % i64.u64 modulus)
  def neg a = reduced (modulus - residue a)
  def a + b = reduced (residue a u64.+ residue b)
  def a - b = a + neg b
  def (*) = times
  def a / b = a * inverse b
}
