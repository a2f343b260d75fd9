-- | The circular functions and their inverses, in radians and in half turns.

import "basics"

-- An angle as `quadrant * pi/2 + rest`, where `|rest| <= pi/4`.
local type angle = {quadrant: i32, rest: t}

-- Reduces a large finite angle (Payne and Hanek). For `a = m * 2^e` with a whole
-- `m`, the early bits of 2/pi give whole turns and the late ones give nothing, so
-- three words from the middle give the quadrant and all of the rest.
local def reduce_large (a: t) : angle =
  let width = word.num_bits
  let m = (real.to_bits a & ((1 << fraction_bits) - 1)) | (1 << fraction_bits)
  let position = exponent_field a - (precision - 1) - 2 + width
  let first = position >> i32.ctz width
  let offset = word.i32 (position & (width - 1))
  let (t0, t1, t2, t3) =
    loop (_, t1, t2, t3) = (0, 0, 0, 0) for i < 4 do (t1, t2, t3, two_over_pi (first + i))
  let window (upper: bits) (lower: bits) = upper << offset | lower >> 1 >> (word.i32 width - 1 - offset)
  let (w0, w1, w2) = (window t0 t1, window t1 t2, window t2 t3)
  let low = m * w1 + word.mul_hi m w2
  let high = m * w0 + word.mul_hi m w1 + word.bool (low < m * w1)
  -- The top two bits of `high` count quadrants; round to the nearest one.
  let point = word.i32 (width - 2)
  let quadrant = (high + (1 << (point - 1))) >> point
  let high = high - (quadrant << point)
  let below = high & sign_bit != 0
  let (high, low) = if below then (!high, !low) else (high, low)
  let size = (of_word high + of_word low * two_to (-width)) * (two_to (1 - width) * real.pi)
  in {quadrant = word_to_int quadrant, rest = if below then -size else size}

-- Reduces `a >= 0`. An infinity or NaN leaves NaN.
local def reduce (a: t) : angle =
  let (n, quadrant) = nearest_product a 0.6366197723675814
  let less part rest = multiply_add n (-part) rest
  let usual = {quadrant, rest = a |> less half_pi.0 |> less half_pi.1 |> less half_pi.2 |> less half_pi.3}
  in if a >= angle_limit && a < real.inf then reduce_large a else usual

-- Reduces `a >= 0` half turns, which is exact up to the last product.
local def reduce_half_turns (a: t) : angle =
  let a = a - 2 * real.floor (0.5 * a)
  let (n, quadrant) = nearest_product a 2
  in {quadrant, rest = (a - 0.5 * n) * real.pi}

local def sine ({quadrant, rest = r}: angle) : t =
  let z = r * r
  let size = if quadrant & 1 == 0 then multiply_add (r * z) (sin_series z) r else multiply_add z (cos_series z) 1
  in if quadrant & 2 == 0 then size else -size

local def cosine (a: angle) : t = sine (a with quadrant = a.quadrant + 1)

local def without_negative_zero (x: t) : t = if real.to_bits x == sign_bit then 0 else x

def sin (x: t) : t = times_sign x (sine (reduce (real.abs x)))
def cos (x: t) : t = cosine (reduce (real.abs x))

-- | Both, for little more than the cost of one.
def sin_cos (x: t) : (t, t) =
  let a = reduce (real.abs x)
  in (times_sign x (sine a), cosine a)

def tan (x: t) : t = let (s, c) = sin_cos x in s / c

def sinpi (x: t) : t = times_sign x (without_negative_zero (sine (reduce_half_turns (real.abs x))))
def cospi (x: t) : t = without_negative_zero (cosine (reduce_half_turns (real.abs x)))

def tanpi (x: t) : t =
  let (s, c) = (sinpi x, cospi x)
  let odd_eighth = real.abs x * 2 - real.floor (real.abs x * 2) == 0.5
  in if c == 0 then s * real.inf else if odd_eighth then times_sign s (times_sign c 1) else s / c

-- `(k, r)` such that the point `(x, |y|)` lies at the angle `k * pi/4 + r`, where `|r| <= pi/8`.
local def direction (y: t) (x: t) : (t, t) =
  let (a, b) = (real.abs y, real.abs x)
  let slope = 0.41421356237309503
  let (k, rise, run) =
    if a == 0 && b == 0 then (0, 0, 1)
    else if a == real.inf && b == real.inf then (1, 0, 1)
    else if a < slope * b then (0, a, b)
    else if b < slope * a then (2, -b, a)
    else (1, a - b, a + b)
  let r = rise / run
  let z = r * r
  let r = multiply_add (r * z) (atan_series z) r
  in if is_negative x then (4 - k, -r) else (k, r)

-- `direction` for any point: the coordinates are first moved away from overflow and underflow.
local def any_direction (y: t) (x: t) : (t, t) =
  let size = real.max (real.abs y) (real.abs x)
  let factor = if size > two_to (max_exponent - 3) then 0.125 else if size < two_to (-60) then two_to 60 else 1
  in direction (y * factor) (x * factor)

local def radians (y: t) ((k, r): (t, t)) : t = times_sign y (k * quarter_pi.0 + (r + k * quarter_pi.1))
local def half_turns (y: t) ((k, r): (t, t)) : t = times_sign y (0.25 * k + r * 0.3183098861837907)

-- The other side of a right triangle whose hypotenuse is 1.
local def other_side (x: t) : t = if real.abs x <= 1 then real.sqrt ((1 - x) * (1 + x)) else real.nan

def atan2 (y: t) (x: t) : t = radians y (any_direction y x)
def atan (x: t) : t = radians x (direction x 1)
def asin (x: t) : t = radians x (direction x (other_side x))
def acos (x: t) : t = radians 1 (direction (other_side x) x)

def atan2pi (y: t) (x: t) : t = half_turns y (any_direction y x)
def atanpi (x: t) : t = half_turns x (direction x 1)
def asinpi (x: t) : t = half_turns x (direction x (other_side x))
def acospi (x: t) : t = half_turns 1 (direction (other_side x) x)
