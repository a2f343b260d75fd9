-- | Correctly rounded division and square root, from a device's approximate ones.
--
-- Only here do `/` and `sqrt` mean the device's own, which may have just the accuracy of an f32, less
-- a few ulp. Newton's method refines that. Its result is right if the residual is small enough, whatever
-- happened on the way. Special values, the ends of the range and about one other case in a million fail
-- that test, and are worked out a bit at a time.

import "basics"

-- | `residual a b c` is `c - a * b` rounded once, given that the product is near `c`; or else NaN.
-- `mad a b c` is `a * b + c`, rounded in any way.
type^ arithmetic = {residual: t -> t -> t -> t, mad: t -> t -> t -> t}

local def residual_by_halves (a: t) (b: t) (c: t) : t =
  let (product, low) = exact_product a b
  let least = two_to (2 * precision + 2 - max_exponent)
  let may_underflow = real.abs a < least || real.abs b < least || real.abs c < least
  in if may_underflow then real.nan else (c - product) - low

-- | That of a device which has `fma`, and that of any device.
def fused : arithmetic = {residual = \a b c -> real.fma (-a) b c, mad = real.fma}
def unfused : arithmetic = {residual = residual_by_halves, mad = real.mad}

local def infinity : bits = real.to_bits real.inf

local def magnitude (x: t) : bits = real.to_bits x & !sign_bit

-- The largest power of two that is at most a float, given its bits; zero for a denormal.
local def binade (x: bits) : t = real.from_bits (x & infinity)

-- `(m, k)` such that `a = m * 2^(k + 1 - precision)`, where `m` has `precision` bits.
local def normalised (a: bits) : (bits, i32) =
  let field = word_to_int (a >> fraction_bits)
  let m = a - (word.i32 (i32.max field 1 - 1) << fraction_bits)
  let shift = word.clz m - (word.num_bits - precision)
  in (m << word.i32 shift, i32.max field 1 - max_exponent - shift)

-- The bits of the float with the exponent `k` and the significand `m`, which may have carried.
local def assemble (m: bits) (k: i32) : bits = (word.i32 (k + max_exponent - 1) << fraction_bits) + m

local def long_division (x: t) (y: t) : t =
  let (a, b) = (magnitude x, magnitude y)
  let ((m, high), (divisor, low)) = (normalised a, normalised b)
  let (m, k) = if m < divisor then (m << 1, high - low - 1) else (m, high - low)
  let exponent = i32.max k (1 - max_exponent)
  let special = a == 0 || b == 0 || a >= infinity || b >= infinity
  -- A denormal has fewer digits. One more is found to round by.
  let (digits, rest, _) =
    loop (digits, rest, left) = (0, m, if special then 0 else precision + 1 - (exponent - k)) while left > 0 do
      if rest < divisor then (digits << 1, rest << 1, left - 1) else (digits << 1 | 1, (rest - divisor) << 1, left - 1)
  let up = digits & (word.bool (rest != 0) | digits >> 1) & 1
  let size =
    if a > infinity || b > infinity || special && a == b
    then real.to_bits real.nan
    else if a == 0 || b == infinity
    then 0
    else if special || k > max_exponent
    then infinity
    else assemble ((digits >> 1) + up) exponent
  in times_sign y (times_sign x (real.from_bits size))

def divide ({residual, mad}: arithmetic) (x: t) (y: t) : t =
  let r = 1 / y
  let r = if precision > 24 then mad r (residual r y 1) r else r
  let q = x * r
  let q = mad (residual q y x) r q
  let half_ulp = binade (real.to_bits q) * two_to (-precision)
  in if real.abs (residual q y x) < real.abs y * half_ulp then q else long_division x y

local def long_root (x: t) : t =
  let a = magnitude x
  let (m, k) = normalised a
  let special = real.to_bits x - 1 >= infinity - 1
  let (root, _, _) =
    loop (root, rest, bit) = (0, m << word.i32 (1 + (k & 1)), if special then 0 else 2 << fraction_bits)
    while bit != 0 && rest != 0 do
      let trial = 2 * root + bit
      in if rest < trial then (root, rest << 1, bit >> 1) else (root + bit, (rest - trial) << 1, bit >> 1)
  -- No root lies halfway between two floats.
  in if !special
     then real.from_bits (assemble ((root + 1) >> 1) (k >> 1))
     else if is_negative x && a != 0 then real.nan else x

def square_root ({residual, mad}: arithmetic) (x: t) : t =
  let s = real.sqrt x
  let slope = 0.5 / s
  let refine s = mad (residual s s x) slope s
  let s = if precision > 24 then refine (refine (refine s)) else refine s
  -- Floats lie closer together below a power of two.
  let ulp = binade (real.to_bits s - 1) * two_to (1 - precision)
  in if real.abs (residual s s x) < s * ulp then s else long_root x
