-- | Exponentials, logarithms, powers and the hyperbolic functions.

import "basics"

local def inverse_ln2 : t = 1.4426950408889634
local def sqrt_half : t = 0.7071067811865476

-- `(r, k)` such that `x = r + k ln 2` and `|r| <= ln 2 / 2`. The first term of `r` is exact.
local def reduce_by_ln2 (x: t) : (wide, i32) =
  let x = real.max (-exp_limit) (real.min exp_limit x)
  let (n, k) = nearest_product x inverse_ln2
  in ((multiply_add n (-ln2.0) x, n * -ln2.1), k)

-- `(p, k)` such that `exp x = (1 + p) * 2^k`.
local def exp_parts (x: t) : (t, i32) =
  let ((high, low), k) = reduce_by_ln2 x
  let r = high + low
  in (multiply_add (r * r) (exp_series r) r, k)

def exp (x: t) : t =
  let (p, k) = exp_parts x
  in if real.isnan x then x else scale (1 + p) k

-- `exp x - 1`, for `x >= 0` that does not overflow.
local def expm1 (x: t) : t =
  let (p, k) = exp_parts x
  in two_to k * p + (two_to k - 1)

-- | `(m, k)` such that the exponential of a wide number is `m * 2^k`. Only the last
-- addition loses much, so a result that the type can hold comes out exactly.
def wide_exp ((x, x_low): wide) : (t, i32) =
  let ((high, low), k) = reduce_by_ln2 x
  let (r, r_low) = exact_sum high (if real.abs x < exp_limit then low + x_low else low)
  let (sum, sum_low) = ordered_sum 1 r
  in (sum + (sum_low + (r * r * exp_series r + r_low * sum)), k)

-- `(log m, k)` where `x = m * 2^k`. With `s = f / (2 + f)`, `log (1 + f) = 2 atanh s`, and `2 s = f - s f`.
local def log_parts (x: t) : (t, t) =
  let (m, k) = decompose sqrt_half x
  let f = m - 1
  let s = f / (2 + f)
  let z = s * s
  in (f - s * (f - z * log_series z), real.i32 k)

-- A logarithm of any `x`, given the value that is right if `x` is finite and positive.
local def with_log_limits (x: t) (usual: t) : t =
  if x > 0 && x < real.inf then usual else if x == 0 then -real.inf else if x < 0 then real.nan else x

def log (x: t) : t =
  let (fraction, k) = log_parts x
  in with_log_limits x (k * ln2.0 + (fraction + k * ln2.1))

def log2 (x: t) : t =
  let (fraction, k) = log_parts x
  in with_log_limits x (k + fraction * inverse_ln2)

-- | The logarithm of a finite `x > 0`, with as many extra bits as an exponent has.
def wide_log (x: t) : wide =
  let (m, k) = decompose sqrt_half x
  let (f, k) = (m - 1, real.i32 k)
  let (divisor, divisor_low) = ordered_sum 2 f
  let inverse = 1 / divisor
  let s = f * inverse
  let (back, back_low) = wide_times (divisor, divisor_low) s
  let s_low = ((f - back) - back_low) * inverse
  let z = s * s
  let (cubic, cubic_low) =
    if precision > 24
    then wide_product (wide_times (exact_product s s) s) two_thirds
    else (s * z * two_thirds.0, 0)
  let (a, a_low) = ordered_sum (k * ln2.0) (2 * s)
  let (b, b_low) = ordered_sum a cubic
  let small = s * z * z * log_tail_series z + (2 * s_low * (1 + z) + cubic_low)
  in ordered_sum b (k * ln2.1 + small + (a_low + b_low))

-- Wide, so that a power of ten gives a whole number.
def log10 (x: t) : t =
  let (high, low) = wide_product (wide_log x) inverse_ln10
  in with_log_limits x (high + low)

def log1p (x: t) : t =
  let (u, lost) = exact_sum 1 x
  in if u == 1 then x else log u + (if u > 0 && u < two_to 60 then lost / u else 0)

def pow (x: t) (y: t) : t =
  let a = real.abs x
  -- Any larger exponent overflows or underflows too, unless `a` is 1.
  let limit = two_to (precision + 12)
  let (m, k) = wide_exp (wide_times (wide_log a) (real.max (-limit) (real.min limit y)))
  let usual = scale m k
  in if x > 0 && x < real.inf && !(real.isnan y)
     then usual
     else let whole = real.floor y == y
          let odd = whole && real.floor (0.5 * y) != 0.5 * y
          let size =
            if y == 0 || x == 1
            then 1
            else if real.isnan x || real.isnan y
            then real.nan
            else if a == 0 || a == real.inf
            then (if (a == 0) == (y < 0) then real.inf else 0)
            else if whole then usual else real.nan
          in if odd then times_sign x size else size

-- Beyond this, `exp (-x)` is lost beside `exp x`.
local def one_sided : t = 20

def sinh (x: t) : t =
  let a = real.abs x
  let (p, k) = exp_parts a
  let e = expm1 a
  in if real.isnan x then x else times_sign x (if a < one_sided then 0.5 * (e + e / (e + 1)) else scale (1 + p) (k - 1))

def cosh (x: t) : t =
  let (p, k) = exp_parts (real.abs x)
  let half = scale (1 + p) (k - 1)
  in if real.isnan x then x else half + 0.25 / half

def tanh (x: t) : t =
  let a = real.abs x
  let e = expm1 (2 * real.min a one_sided)
  -- The second form cannot pass 1, even where division is inexact.
  let ratio = (if a < 1 then e else 2) / (e + 2)
  in if real.isnan x then x else times_sign x (if a < 1 then ratio else 1 - ratio)

-- `log1p near` or, where `x * x + 1` is `x * x`, `log (2 * x)`.
local def log_of_root_sum (x: t) (near: t) : t =
  let far = x > two_to precision
  in log1p (if far then x else near) + (if far then ln2.0 + ln2.1 else 0)

def asinh (x: t) : t =
  let a = real.abs x
  in times_sign x (log_of_root_sum a (a + a * a / (1 + real.sqrt (1 + a * a))))

def acosh (x: t) : t =
  let d = x - 1
  in if x < 1 then real.nan else log_of_root_sum x (d + real.sqrt (d * (d + 2)))

def atanh (x: t) : t =
  let a = real.abs x
  in times_sign x (if a < 1 then 0.5 * log1p (2 * a / (1 - a)) else if a == 1 then real.inf else real.nan)
