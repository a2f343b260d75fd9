-- Overloading, defaults, records, sums and polymorphism.

-- entry: defaults : i32 -> f64 -> (i32, f64)
entry defaults x y = (x + 1, y * 2.5)
--             ^ warning: defaults to `i32`
--               ^ warning: defaults to `f64`

-- entry: from_use : u8 -> u8
entry from_use x = let double y = y * 2 in double x + 1u8

def swap (a, b) = (b, a)

-- entry: generalised : ((bool, i8), (f32, ()))
entry generalised = (swap (1i8, true), swap ((), 2f32))

-- entry: late_record : [_]{id: i16, mass: f32} -> [_]f32
entry late_record ps = let mass p = p.mass in map mass (ps : []{mass: f32, id: i16}) :> []f32

type shape = #circle f32 | #box f32 f32

-- entry: constructors : bool -> #box f32 f32 | #circle f32
entry constructors round = (if round then #circle 1 else #box 1 2) : shape

-- entry: explicit_local : (i32, bool)
entry explicit_local = let keep 't (x: t) = x in (keep 1i32, keep true)

-- entry: limits : (i8, i64, u64, f32)
entry limits : (i8, i64, u64, f32) = (-128, -9223372036854775808, 18446744073709551615, 100000000000000000000000)

-- entry: opened : i32 -> f32
entry opened x = f32.(sqrt (i32 x))

-- entry: sections : [3]{v: [2]i64} -> [3]i64
entry sections (rs: [3]{v: [2]i64}) = rs |> map (.v[1]) |> map (2 **) |> map (/ (1 + 2))

entry same_arrays (a: [2]i32) b = a == b
--                                  ^ warning: deprecated

def power (n: i32) (x: f32) : f32 = if n == 0 then 1 else x * power (n - 1) x

def times 't (n: i32) (f: t -> t) (x: t) = if n == 0 then x else times (n - 1) f (f x)

-- entry: recursive : f32 -> f32
entry recursive = times 2 (power 3)
