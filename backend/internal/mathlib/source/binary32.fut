-- | What the scalar functions need to know about f32.
--
-- Each polynomial interpolates the function in its comment at the Chebyshev
-- nodes of the given interval, computed with 300 bits and then rounded. Its
-- degree is the least that keeps its share of the final error near a quarter ulp.

type t = f32
module real = f32

-- | The unsigned integers of the same width.
type bits = u32
module word = u32

def of_word (x: bits) : t = f32.u32 x
def word_to_int (x: bits) : i32 = i32.u32 x

-- | Rounds once or twice, whichever the device is quicker at. The generator puts that operator in its place.
#[noinline]
def multiply_add (a: t) (b: t) (c: t) : t = a * b + c

-- | The bits of a significand, with the hidden one.
def precision : i32 = 24
def max_exponent : i32 = 127

-- | Beyond this magnitude `exp` is zero or infinite, even times a modest factor.
def exp_limit : t = 130

-- | Sums of terms whose first has few enough bits to be multiplied exactly by an exponent, or by 3.
def ln2 : (t, t) = (0x1.62e4p-1, 0x1.7f7d1cp-20)
def quarter_pi : (t, t) = (0x1.921fbp-1, 0x1.5110b4p-23)

-- | Sums of two terms, for twice the precision.
def inverse_ln10 : (t, t) = (0x1.bcb7b2p-2, -0x1.5b235ep-27)
def two_thirds : (t, t) = (0x1.555556p-1, -0x1.555556p-26)

-- | pi/2 as a sum whose first three terms have exact products with whole numbers below `angle_limit`.
def half_pi : (t, t, t, t) =
  (0x1.92p0, 0x1.fb4p-12, 0x1.444p-24, 0x1.68c234p-39)

def angle_limit : t = 0x1.0p13

-- | The binary expansion of 2/pi, a word at a time; word 0 is the whole part.
def two_over_pi (i: i32) : bits =
  match i
  case 0 -> 0x00000000
  case 1 -> 0xa2f9836e
  case 2 -> 0x4e441529
  case 3 -> 0xfc2757d1
  case 4 -> 0xf534ddc0
  case 5 -> 0xdb629599
  case 6 -> 0x3c439041
  case _ -> 0xfe5163ab

-- | (exp x - 1 - x) / x^2, for |x| <= ln 2 / 2.
def exp_series (x: t) : t =
  let p = 0.0013926326
  let p = multiply_add p x 0.008363293
  let p = multiply_add p x 0.041666552
  let p = multiply_add p x 0.16666576
  in multiply_add p x 0.5

-- | (2 atanh s - 2 s) / s^3 at x = s^2, for |s| <= 3 - 2 sqrt 2.
def log_series (x: t) : t =
  let p = 0.29580986
  let p = multiply_add p x 0.3998876
  in multiply_add p x 0.66666687

-- | (2 atanh s - 2 s - 2/3 s^3) / s^5, likewise, and to the accuracy that `pow` needs.
def log_tail_series (x: t) : t =
  let p = 0.23049003
  let p = multiply_add p x 0.28562218
  in multiply_add p x 0.40000015

-- | (sin r - r) / r^3 at x = r^2, for |r| <= pi/4.
def sin_series (x: t) : t =
  let p = -0.00019586882
  let p = multiply_add p x 0.008332743
  in multiply_add p x (-0.16666664)

-- | (cos r - 1) / r^2, likewise.
def cos_series (x: t) : t =
  let p = 2.4462444e-05
  let p = multiply_add p x (-0.0013887578)
  let p = multiply_add p x 0.04166665
  in multiply_add p x (-0.5)

-- | (atan r - r) / r^3 at x = r^2, for |r| <= sqrt 2 - 1.
def atan_series (x: t) : t =
  let p = -0.064503774
  let p = multiply_add p x 0.10743263
  let p = multiply_add p x (-0.14263912)
  let p = multiply_add p x 0.1999954
  in multiply_add p x (-0.3333333)

-- | erf r / r - 1 at x = r^2, for |r| <= 1.
def erf_series (x: t) : t =
  let p = 7.875875e-05
  let p = multiply_add p x (-0.00080168643)
  let p = multiply_add p x 0.0051890872
  let p = multiply_add p x (-0.026854211)
  let p = multiply_add p x 0.11283594
  let p = multiply_add p x (-0.37612626)
  in multiply_add p x 0.12837917

-- | Beyond this `erfc` is zero.
def erfc_limit : t = 11

-- | (1 + 2 r) exp (r^2) erfc r at x = (r - 4) / (r + 4), for 1/2 <= r <= `erfc_limit`.
def erfc_series (x: t) : t =
  let p = 0.005330936
  let p = multiply_add p x (-0.016492877)
  let p = multiply_add p x 0.036994588
  let p = multiply_add p x (-0.06629707)
  let p = multiply_add p x 0.09376094
  let p = multiply_add p x (-0.10103939)
  let p = multiply_add p x 0.06809551
  let p = multiply_add p x 0.015379568
  let p = multiply_add p x (-0.1396211)
  in multiply_add p x 1.2329952

-- | lgamma (2 + x) / x, for |x| <= 1/2.
def lgamma_series (x: t) : t =
  let p = 0.0005631592
  let p = multiply_add p x (-0.0013125624)
  let p = multiply_add p x 0.0028819656
  let p = multiply_add p x (-0.0073664216)
  let p = multiply_add p x 0.02058124
  let p = multiply_add p x (-0.06735326)
  let p = multiply_add p x 0.32246703
  in multiply_add p x 0.42278433

-- | r (lgamma r - (r - 1/2) log r + r - log (2 pi) / 2) at x = 1 / r^2, for r >= 10.
def stirling_series (x: t) : t =
  let p = -0.0027698928
  in multiply_add p x 0.08333332
