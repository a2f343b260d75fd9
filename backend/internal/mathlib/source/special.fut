-- | The error function and the gamma function.

import "basics"
import "exponential"
import "trigonometric"

local def erf_near_zero (x: t) : t = x + x * erf_series (x * x)

-- `erfc a` for `a >= 1/2`. The square is wide, since `exp` magnifies its error.
local def erfc_tail (a: t) : t =
  let a = real.min a erfc_limit
  let (m, k) = wide_exp (exact_product a (-a))
  in scale (m * (erfc_series ((a - 4) / (a + 4)) / (1 + 2 * a))) k

def erf (x: t) : t =
  if real.abs x >= 1 then times_sign x (1 - erfc_tail (real.abs x)) else erf_near_zero x

def erfc (x: t) : t =
  if real.abs x >= 0.5
  then let tail = erfc_tail (real.abs x) in if x > 0 then tail else 2 - tail
  else 1 - erf_near_zero x

-- From here on Stirling's series is accurate.
local def asymptotic : t = 10

-- `lgamma x - (x - 1/2) log x + x - 1`. Without the 1 the constant is rounded less.
local def stirling_rest (x: t) : t =
  let inverse = 1 / x
  in inverse * stirling_series (inverse * inverse) - 0.08106146679532726

-- `(z, factor)` such that `gamma x = gamma (2 + z) * factor` and `|z| <= 1/2`, for `x >= 3/2`.
local def step_down (x: t) : (t, t) =
  let (y, factor) = loop (y, factor) = (x, 1) while y > 2.5 do (y - 1, factor * (y - 1))
  in (y - 2, factor)

-- `(m, k)` such that `gamma x = m * 2^k`, for `x > -1/2`. Small factorials are exact.
local def gamma_parts (x: t) : (t, i32) =
  let (exponent, factor, divisor) =
    if x < asymptotic || x <= 23 && real.floor x == x
    then let (z, factor) = if x < 1.5 then (if x < 0.5 then x else x - 1, 1) else step_down x
         in ((z * lgamma_series z, 0), factor, if x < 0.5 then x + x * x else if x < 1.5 then x else 1)
    else let x = real.min x exp_limit
         let (a, a_low) = wide_times (wide_log x) (x - 0.5)
         let (b, b_low) = ordered_sum a (1 - x)
         in (ordered_sum b (stirling_rest x + (a_low + b_low)), 1, 1)
  let (m, k) = wide_exp exponent
  in (if x < 1.5 then m / divisor else m * factor, k)

-- Both use the reflection `gamma x * gamma (-x) = -pi / (x * sinpi x)` below -1/2.

def gamma (x: t) : t =
  let reflect = x <= -0.5
  let (m, k) = gamma_parts (if reflect then -x else x)
  in if x == 0
     then times_sign x real.inf
     else if real.isnan x || reflect && real.floor x == x
     then real.nan
     else if reflect then scale (-real.pi / (x * sinpi x * m)) (-k) else scale m k

-- `lgamma x` for `x > -1/2`.
local def lgamma_right (x: t) : t =
  if x >= 1.5 && x < asymptotic
  then let (z, factor) = step_down x in z * lgamma_series z + log factor
  else let log_x = log (real.abs x)
       in if x >= asymptotic
          then (x - 0.5) * (log_x - 1) + (stirling_rest x + 0.5)
          else if x >= 0.5
          then (x - 1) * lgamma_series (x - 1) - log_x
          else x * lgamma_series x - log1p x - log_x

def lgamma (x: t) : t =
  let reflect = x <= -0.5
  let right = lgamma_right (if reflect then -x else x)
  in if x <= 0 && real.floor x == x
     then real.inf
     else if reflect then log (real.pi / real.abs (x * sinpi x)) - right else right
