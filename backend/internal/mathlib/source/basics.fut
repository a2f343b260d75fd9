-- | The parts of a float, and arithmetic with twice its precision.

open import "format"

def fraction_bits : bits = word.i32 (precision - 1)
def sign_bit : bits = 1 << word.i32 (word.num_bits - 1)

-- | Unlike `x < 0`, true of -0.
def is_negative (x: t) : bool = real.to_bits x & sign_bit != 0

-- | `x` times the sign of `source`. It makes an odd function from its right half.
def times_sign (source: t) (x: t) : t =
  real.from_bits (real.to_bits x ^ (real.to_bits source & sign_bit))

def is_finite (x: t) : bool = real.abs x < real.inf

-- | 2^k, which must be a normal number.
def two_to (k: i32) : t = real.from_bits (word.i32 (k + max_exponent) << fraction_bits)

-- | `x * 2^k` for `x` near 1, and `k` up to twice the range of exponents.
def scale (x: t) (k: i32) : t = x * two_to (k >> 1) * two_to (k - (k >> 1))

-- | The whole number nearest to `x * factor`, both as a float and as an integer. It must be below 2^22 in size.
def nearest_product (x: t) (factor: t) : (t, i32) =
  -- From this size up a float has no fraction, and its low bits count in ones.
  let offset = 1.5 * two_to (precision - 1)
  let sum = multiply_add x factor offset
  in (sum - offset, word_to_int (real.to_bits sum - real.to_bits offset))

-- | The exponent field, without its bias, of a number with no sign.
def exponent_field (x: t) : i32 = word_to_int (real.to_bits x >> fraction_bits) - max_exponent

-- | `(m, k)` such that `x = m * 2^k` and `least <= m < 2 * least`, for finite `x > 0`.
def decompose (least: t) (x: t) : (t, i32) =
  let subnormal = x < two_to (1 - max_exponent)
  let x = if subnormal then x * two_to precision else x
  -- Adding the gap from `least` to 1 carries into the exponent just when it should.
  let k = exponent_field (real.from_bits (real.to_bits x + (real.to_bits 1 - real.to_bits least)))
  let m = real.from_bits (real.to_bits x - (word.i32 k << fraction_bits))
  in (m, if subnormal then k - precision else k)

-- | A number as a sum, whose second term holds what rounding took from the first.
type wide = (t, t)

-- | The exact sum, given that `a` is zero or not of lower magnitude than `b`.
def ordered_sum (a: t) (b: t) : wide =
  let sum = a + b
  in (sum, (a - sum) + b)

-- | The exact sum (Knuth).
def exact_sum (a: t) (b: t) : wide =
  let sum = a + b
  let b' = sum - a
  in (sum, (a - (sum - b')) + (b - b'))

-- Two terms of at most half the precision each, whose products are thus exact.
local def halves (x: t) : wide =
  let unit = 1 << word.i32 ((precision + 1) / 2)
  let upper = real.from_bits ((real.to_bits x + (unit >> 1)) & !(unit - 1))
  in (upper, x - upper)

-- | The exact product (Dekker), barring overflow and underflow.
def exact_product (a: t) (b: t) : wide =
  let (a1, a2) = halves a
  let (b1, b2) = halves b
  let product = a * b
  in (product, (a1 * b1 - product) + a1 * b2 + a2 * b1 + a2 * b2)

def wide_product ((a, a_low): wide) ((b, b_low): wide) : wide =
  let (product, low) = exact_product a b
  in (product, low + (a * b_low + a_low * b))

def wide_times ((a, a_low): wide) (b: t) : wide =
  let (product, low) = exact_product a b
  in (product, low + a_low * b)
