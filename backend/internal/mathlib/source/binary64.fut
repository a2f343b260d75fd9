-- | What the scalar functions need to know about f64.
--
-- Each polynomial interpolates the function in its comment at the Chebyshev
-- nodes of the given interval, computed with 300 bits and then rounded. Its
-- degree is the least that keeps its share of the final error near a quarter ulp.

type t = f64
module real = f64

-- | The unsigned integers of the same width.
type bits = u64
module word = u64

def of_word (x: bits) : t = f64.u64 x
def word_to_int (x: bits) : i32 = i32.u64 x

-- | Rounds once or twice, whichever the device is quicker at. The generator puts that operator in its place.
#[noinline]
def multiply_add (a: t) (b: t) (c: t) : t = a * b + c

-- | The bits of a significand, with the hidden one.
def precision : i32 = 53
def max_exponent : i32 = 1023

-- | Beyond this magnitude `exp` is zero or infinite, even times a modest factor.
def exp_limit : t = 800

-- | Sums of terms whose first has few enough bits to be multiplied exactly by an exponent, or by 3.
def ln2 : (t, t) = (0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43)
def quarter_pi : (t, t) = (0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55)

-- | Sums of two terms, for twice the precision.
def inverse_ln10 : (t, t) = (0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57)
def two_thirds : (t, t) = (0x1.5555555555555p-1, 0x1.5555555555555p-55)

-- | pi/2 as a sum whose first three terms have exact products with whole numbers below `angle_limit`.
def half_pi : (t, t, t, t) =
  (0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104)

def angle_limit : t = 0x1.0p20

-- | The binary expansion of 2/pi, a word at a time; word 0 is the whole part.
def two_over_pi (i: i32) : bits =
  match i
  case 0 -> 0x0000000000000000
  case 1 -> 0xa2f9836e4e441529
  case 2 -> 0xfc2757d1f534ddc0
  case 3 -> 0xdb6295993c439041
  case 4 -> 0xfe5163abdebbc561
  case 5 -> 0xb7246e3a424dd2e0
  case 6 -> 0x06492eea09d1921c
  case 7 -> 0xfe1deb1cb129a73e
  case 8 -> 0xe88235f52ebb4484
  case 9 -> 0xe99c7026b45f7e41
  case 10 -> 0x3991d639835339f4
  case 11 -> 0x9c845f8bbdf9283b
  case 12 -> 0x1ff897ffde05980f
  case 13 -> 0xef2f118b5a0a6d1f
  case 14 -> 0x6d367ecf27cb09b7
  case 15 -> 0x4f463f669e5fea2d
  case 16 -> 0x7527bac7ebe5f17b
  case 17 -> 0x3d0739f78a5292ea
  case 18 -> 0x6bfb5fb11f8d5d08
  case _ -> 0x56033046fc7b6bab

-- | (exp x - 1 - x) / x^2, for |x| <= ln 2 / 2.
def exp_series (x: t) : t =
  let p = 2.5100569275813683e-08
  let p = multiply_add p x 2.762032742826824e-07
  let p = multiply_add p x 2.75572680728901e-06
  let p = multiply_add p x 2.4801520792572694e-05
  let p = multiply_add p x 0.00019841269863303223
  let p = multiply_add p x 0.0013888888917538296
  let p = multiply_add p x 0.008333333333330011
  let p = multiply_add p x 0.04166666666662348
  let p = multiply_add p x 0.16666666666666669
  in multiply_add p x 0.5000000000000001

-- | (2 atanh s - 2 s) / s^3 at x = s^2, for |s| <= 3 - 2 sqrt 2.
def log_series (x: t) : t =
  let p = 0.14617807153417325
  let p = multiply_add p x 0.15331611722055008
  let p = multiply_add p x 0.1818289243253687
  let p = multiply_add p x 0.22222211089379496
  let p = multiply_add p x 0.28571428626253836
  let p = multiply_add p x 0.3999999999989889
  in multiply_add p x 0.666666666666667

-- | (2 atanh s - 2 s - 2/3 s^3) / s^5, likewise, and to the accuracy that `pow` needs.
def log_tail_series (x: t) : t =
  let p = 0.11724327060846747
  let p = multiply_add p x 0.11706126464563398
  let p = multiply_add p x 0.1333480879881234
  let p = multiply_add p x 0.1538459488700718
  let p = multiply_add p x 0.18181818336099848
  let p = multiply_add p x 0.22222222221652765
  let p = multiply_add p x 0.2857142857142937
  in multiply_add p x 0.4

-- | (sin r - r) / r^3 at x = r^2, for |r| <= pi/4.
def sin_series (x: t) : t =
  let p = 1.59175674789068e-10
  let p = multiply_add p x (-2.505112403138208e-08)
  let p = multiply_add p x 2.7557316064986773e-06
  let p = multiply_add p x (-0.00019841269836686008)
  let p = multiply_add p x 0.008333333333330901
  in multiply_add p x (-0.16666666666666666)

-- | (cos r - 1) / r^2, likewise.
def cos_series (x: t) : t =
  let p = -1.1367589022546392e-11
  let p = multiply_add p x 2.087587977508042e-09
  let p = multiply_add p x (-2.755731552232423e-07)
  let p = multiply_add p x 2.4801587293566486e-05
  let p = multiply_add p x (-0.0013888888888880613)
  let p = multiply_add p x 0.04166666666666664
  in multiply_add p x (-0.5)

-- | (atan r - r) / r^3 at x = r^2, for |r| <= sqrt 2 - 1.
def atan_series (x: t) : t =
  let p = -0.0191659065063043
  let p = multiply_add p x 0.03922268882347632
  let p = multiply_add p x (-0.05085139148706638)
  let p = multiply_add p x 0.05858089538610203
  let p = multiply_add p x (-0.06664504610032648)
  let p = multiply_add p x 0.0769218270524632
  let p = multiply_add p x (-0.09090904557214267)
  let p = multiply_add p x 0.11111111014741562
  let p = multiply_add p x (-0.1428571428466014)
  let p = multiply_add p x 0.1999999999999549
  in multiply_add p x (-0.3333333333333333)

-- | erf r / r - 1 at x = r^2, for |r| <= 1.
def erf_series (x: t) : t =
  let p = -7.795898827002142e-10
  let p = multiply_add p x 1.3720064546777686e-08
  let p = multiply_add p x (-1.6208483801871705e-07)
  let p = multiply_add p x 1.6447424703317362e-06
  let p = multiply_add p x (-1.492473690741966e-05)
  let p = multiply_add p x 0.00012055294904839707
  let p = multiply_add p x (-0.0008548325975389692)
  let p = multiply_add p x 0.0052239776071164225
  let p = multiply_add p x (-0.02686617064323777)
  let p = multiply_add p x 0.11283791670945006
  let p = multiply_add p x (-0.37612638903183543)
  in multiply_add p x 0.12837916709551256

-- | Beyond this `erfc` is zero.
def erfc_limit : t = 28

-- | (1 + 2 r) exp (r^2) erfc r at x = (r - 4) / (r + 4), for 1/2 <= r <= `erfc_limit`.
def erfc_series (x: t) : t =
  let p = -9.455982939872741e-09
  let p = multiply_add p x 7.389680444833914e-08
  let p = multiply_add p x 5.9413379551318706e-08
  let p = multiply_add p x (-7.811785785175153e-07)
  let p = multiply_add p x 3.0842678654442027e-07
  let p = multiply_add p x 5.678446518677392e-06
  let p = multiply_add p x (-1.1230434994851926e-05)
  let p = multiply_add p x (-2.4385454299846383e-05)
  let p = multiply_add p x 0.0001506247026512128
  let p = multiply_add p x (-0.000199260546967223)
  let p = multiply_add p x (-0.0007577739752266992)
  let p = multiply_add p x 0.005031970657505758
  let p = multiply_add p x (-0.016197733962200932)
  let p = multiply_add p x 0.03716751546515809
  let p = multiply_add p x (-0.0663303658198799)
  let p = multiply_add p x 0.09373283500259434
  let p = multiply_add p x (-0.10103906603599298)
  let p = multiply_add p x 0.06809705425457811
  let p = multiply_add p x 0.015379652102614858
  let p = multiply_add p x (-0.1396211168405616)
  in multiply_add p x 1.2329951186255526

-- | lgamma (2 + x) / x, for |x| <= 1/2.
def lgamma_series (x: t) : t =
  let p = 2.7475390051909663e-07
  let p = multiply_add p x (-5.811277768921246e-07)
  let p = multiply_add p x 9.242852225162277e-07
  let p = multiply_add p x (-1.9743106888421067e-06)
  let p = multiply_add p x 4.3828545383846665e-06
  let p = multiply_add p x (-9.45628851510172e-06)
  let p = multiply_add p x 2.050601970174762e-05
  let p = multiply_add p x (-4.4923727564247656e-05)
  let p = multiply_add p x 9.945761692157133e-05
  let p = multiply_add p x (-0.00022315497746292723)
  let p = multiply_add p x 0.0005096695196526673
  let p = multiply_add p x (-0.0011927539009983087)
  let p = multiply_add p x 0.002890510330865901
  let p = multiply_add p x (-0.007385551028935545)
  let p = multiply_add p x 0.02058080842778338
  let p = multiply_add p x (-0.06735230105319563)
  let p = multiply_add p x 0.3224670334241132
  in multiply_add p x 0.42278433509846713

-- | r (lgamma r - (r - 1/2) log r + r - log (2 pi) / 2) at x = 1 / r^2, for r >= 10.
def stirling_series (x: t) : t =
  let p = -0.0017404560390011845
  let p = multiply_add p x 0.0008398119452648516
  let p = multiply_add p x (-0.0005952281678273074)
  let p = multiply_add p x 0.0007936507705360397
  let p = multiply_add p x (-0.002777777777758028)
  in multiply_add p x 0.08333333333333333
