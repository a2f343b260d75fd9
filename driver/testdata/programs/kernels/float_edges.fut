-- Floats at the edges of their types give the same in host code and in kernels.

-- A float that does not fit gives the lowest i32 or i64, and wraps to other types. One that is not finite gives 0.
-- ==
-- entry: wrap_in_kernel wrap_on_host
-- input { [-3.5, 300.9, 2147483648.0, -2147483904.0, 6442450944.0, 18446748471756062720.0, f64.inf, f64.nan] }
-- output { [253u8, 44u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8]
--          [-3, 300, -2147483648, -2147483648, -2147483648, -2147483648, 0, 0]
--          [-3i64, 300i64, 2147483648i64, -2147483904i64, 6442450944i64, -9223372036854775808i64, 0i64, 0i64]
--          [-3i8, 45i8, 0i8, 0i8, 0i8, 0i8, 0i8, 0i8] }
def wrap (x: f64) = (u8.f64 x, i32.f32 (f32.f64 x), i64.f64 x, i8.f16 (f16.f64 x))
entry wrap_in_kernel (xs: []f64) = unzip4 (map wrap xs)
entry wrap_on_host [n] (xs: [n]f64) =
  unzip4 (loop results = replicate n (0, 0, 0, 0) for i < n do results with [i] = wrap xs[i])

-- ==
-- entry: wrap_constants
-- input { } output { 253u8 -2147483648 0i64 }
entry wrap_constants = (u8.f32 (-3.5), i32.f32 3e9, i64.f32 f32.inf)

-- The zero is only seen by a driver that inlines the calls.
-- ==
-- entry: zero_signs
-- input { [-0.0f32, 0f32] } output { [0u32, 0u32] [0u32, 0u32] [1u32, 0u32] }
#[noinline] def apply (op: i32) (x: f32) (y: f32) = if op == 0 then x + y else if op == 1 then y - x else x * y
entry zero_signs (xs: []f32) =
  let sign op x = f32.to_bits (apply op x 0) >> 31
  in unzip3 (map (\x -> (sign 0 x, sign 1 x, sign 2 x)) xs)

-- The logarithms keep the tolerance from hiding a wrong small power.
-- ==
-- entry: tiny_powers
-- input { [-1074, -1060, -1030, -1023, -1022, -4, 0, 2, 1000] 0.25 }
-- output { [-268.5, -265.0, -257.5, -255.75, -255.5, -1.0, 0.0, 0.5, 250.0] }
entry tiny_powers (exponents: []i32) (y: f64) =
  let power e = if e < -1022 then 1u64 << u64.i32 (e + 1074) else u64.i32 (e + 1023) << 52
  let bases = opaque (map (\e -> f64.from_bits (power e)) exponents)
  -- A device may flush denormals, and then has no power of one to get wrong.
  in map2 (\e x -> if x == 0 then f64.i32 e * y else f64.log2 (x ** y)) exponents bases

-- Every lane of a vector is checked.
-- ==
-- entry: powers
-- input { [1.0, 4.0, 9.0, 16.0, 25.0, 36.0, 49.0, 64.0] 1.5 } output { [1.0, 8.0, 27.0, 64.0, 125.0, 216.0, 343.0, 512.0] }
entry powers (xs: []f64) (y: f64) = map (** y) xs
