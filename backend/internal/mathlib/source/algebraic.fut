-- | Roots, the remainder and the fused multiply-add.

import "basics"

def cbrt (x: t) : t =
  let (m, k) = decompose 1 (real.abs x)
  let third = #[unsafe] k / 3
  let m = m * two_to (k - 3 * third)
  -- The guess is within 4% on [1, 8), and each Newton step doubles the digits.
  let root =
    loop y = 0.74 + m * (0.3 - 0.018 * m) for _step < (if precision > 24 then 5i32 else 4) do
      y - (y - m / (y * y)) * (1 / 3)
  in if x != 0 && is_finite x then times_sign x (root * two_to third) else x

def hypot (x: t) (y: t) : t =
  -- Scaling by a power of two keeps the squares in range.
  let size = real.max (real.abs x) (real.abs y)
  let shift = max_exponent * 7 / 10
  let k = if size > two_to (max_exponent / 2 - 3) then -shift else if size < two_to (-max_exponent / 3) then shift else 0
  let (a, b) = (x * two_to k, y * two_to k)
  in if size == real.inf then size else real.sqrt (a * a + b * b) * two_to (-k)

-- `(m, k)` such that `a = m * 2^k`, with the whole significand as `m`.
local def significand (a: t) : (bits, i32) =
  let k = i32.max (exponent_field a) (1 - max_exponent)
  in (real.to_bits a - (word.i32 (k + max_exponent - 1) << fraction_bits), k - (precision - 1))

-- | The exact remainder with the sign of `x`, as C's `fmod`: long division of the significands.
def rem (x: t) (y: t) : t =
  let (a, b) = (real.abs x, real.abs y)
  in if !(is_finite x && b > 0)
     then real.nan
     else if a < b
     then x
     else let (dividend, high) = significand a
          let (divisor, low) = significand b
          -- The first round brings down no digits; the others, as many as a word has spare.
          let (rest, _, _) =
            loop (rest, left, step) = (dividend, high - low, 0) while step >= 0 do
              let next = i32.min left (word.num_bits - precision)
              in (#[unsafe] (rest << word.i32 step) % divisor, left - next, if left > 0 then next else -1)
          in times_sign x (scale (of_word rest) low)

-- The sum, moved to its odd neighbour if it is inexact, so that rounding it again does no harm.
local def sum_to_odd (a: t) (b: t) : t =
  let (sum, lost) = exact_sum a b
  let bits = real.to_bits sum
  in if lost == 0 || bits & 1 == 1
     then sum
     else real.from_bits (if is_negative sum == is_negative lost then bits + 1 else bits - 1)

-- A wide number times `2^k`, rounded once even if the result is subnormal.
local def rounded_scale ((z, lost): wide) (k: i32) : t =
  let result = real.ldexp z k
  in if real.abs result > two_to (1 - max_exponent)
     then result
     else let gap = z - real.ldexp result (-k)
          let halfway = real.abs gap == real.ldexp 1 (1 - max_exponent - precision - k)
          in if halfway && lost != 0 && is_negative gap == is_negative lost then real.ldexp (z + gap) k else result

-- | `x * y + z`, rounded once (Boldo and Melquiond, 2008), on operands scaled to near 1.
def fma (x: t) (y: t) (z: t) : t =
  if !(is_finite x && is_finite y) || x == 0 || y == 0
  then x * y + z
  else if z == 0
  then x * y
  else let (a, a_exponent) = decompose 1 (real.abs x)
       let (b, b_exponent) = decompose 1 (real.abs y)
       let (c, c_exponent) = decompose 1 (real.abs z)
       let k = a_exponent + b_exponent
       in if !(is_finite z) || c_exponent - k > precision + 3
          then z
          else -- Far below the product, all that matters of `z` is its sign.
               let c = times_sign z (c * two_to (i32.max (c_exponent - k) (-2 * precision - 3)))
               let (product, product_low) = exact_product (times_sign x a) (times_sign y b)
               let (sum, sum_low) = exact_sum c product
               in rounded_scale (exact_sum sum (sum_to_odd sum_low product_low)) k
