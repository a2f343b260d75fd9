-- The module `intrinsics`, which the elaborator implements by name.
--
-- A type parameter of a scalar intrinsic stands for a primitive type that suits
-- the operation; the elaborator picks the operator from the instance. Where a
-- comment says "fails", it emits that check unless under #[unsafe]. It owes no
-- other check: all other sizes agree by their types.

-- | Converts between any two primitive types. A number is true unless zero. An
-- integer is sign-extended only if both types are signed.
val convert 'a 'b : a -> b

-- | Between a float and the unsigned integer with the same bits.
val to_bits 't 'bits : t -> bits
val from_bits 'bits 't : bits -> t

-- | The built-in `+ - * / % ** // %%`, failing as those do.
val add 't : t -> t -> t
val subtract 't : t -> t -> t
val multiply 't : t -> t -> t
val divide 't : t -> t -> t
val modulo 't : t -> t -> t
val power 't : t -> t -> t
val quotient 't : t -> t -> t
val remainder 't : t -> t -> t

-- | The built-in `& | ^ << >>`, and right shifts that always repeat the top bit, or bring in zeros.
val bit_and 't : t -> t -> t
val bit_or 't : t -> t -> t
val bit_xor 't : t -> t -> t
val shift_left 't : t -> t -> t
val shift_right 't : t -> t -> t
val shift_right_arithmetic 't : t -> t -> t
val shift_right_logical 't : t -> t -> t

-- | The built-in `== < <=`.
val equal 't : t -> t -> bool
val less 't : t -> t -> bool
val less_equal 't : t -> t -> bool

-- | The built-in prefix `-` and `!`.
val negate 't : t -> t
val complement 't : t -> t

-- | For any number. The rest of the scalars are as math.fut describes them.
val abs 't : t -> t
val sgn 't : t -> t
val min 't : t -> t -> t
val max 't : t -> t -> t

-- | For integers.
val mul_hi 't : t -> t -> t
val popc 't : t -> i32
val clz 't : t -> i32
val ctz 't : t -> i32

-- | For floats.
val sqrt 't : t -> t
val rsqrt 't : t -> t
val cbrt 't : t -> t
val exp 't : t -> t
val log 't : t -> t
val log2 't : t -> t
val log10 't : t -> t
val log1p 't : t -> t
val sin 't : t -> t
val cos 't : t -> t
val tan 't : t -> t
val asin 't : t -> t
val acos 't : t -> t
val atan 't : t -> t
val sinpi 't : t -> t
val cospi 't : t -> t
val tanpi 't : t -> t
val asinpi 't : t -> t
val acospi 't : t -> t
val atanpi 't : t -> t
val sinh 't : t -> t
val cosh 't : t -> t
val tanh 't : t -> t
val asinh 't : t -> t
val acosh 't : t -> t
val atanh 't : t -> t
val gamma 't : t -> t
val lgamma 't : t -> t
val erf 't : t -> t
val erfc 't : t -> t
val ceil 't : t -> t
val floor 't : t -> t
val trunc 't : t -> t
val round 't : t -> t
val atan2 't : t -> t -> t
val atan2pi 't : t -> t -> t
val hypot 't : t -> t -> t
val nextafter 't : t -> t -> t
val copysign 't : t -> t -> t
val ldexp 't : t -> i32 -> t
val mad 't : t -> t -> t -> t
val fma 't : t -> t -> t -> t
val isinf 't : t -> bool
val isnan 't : t -> bool

-- | The identity, hidden from the optimiser.
val opaque 't : t -> t

-- | An equal value in new memory; for `manifest`, stored in row-major order.
val copy 't : t -> *t
val manifest 't : t -> *t

-- | Both fail for a negative `n`, with "Range 0..1..<n is invalid."
val iota : (n: i64) -> *[n]i64
val replicate 't : (n: i64) -> t -> *[n]t

-- | `k` unwritten rows, shaped like those of the array. `k` is never negative.
val scratch [n] 't : (k: i64) -> [n]t -> *[k]t

-- | The rows of one array and then the other.
val concat [n] [m] 't : [n]t -> [m]t -> *[n + m]t

-- | Views with the outer dimensions swapped or merged.
val transpose [n] [m] 't : [n][m]t -> [m][n]t
val flatten [n] [m] 't : [n][m]t -> [n * m]t

-- | A view with the outer dimension split. Fails unless `n >= 0`, `m >= 0` and
-- `n * m == k`, with "Cannot unflatten array of shape [k] to array of shape [n][m]."
val unflatten [k] 't : (n: i64) -> (m: i64) -> [k]t -> [n][m]t

-- | Views that only regroup the arrays of scalars: they emit nothing.
val zip2 [n] 'a 'b : [n]a -> [n]b -> [n](a, b)
val zip3 [n] 'a 'b 'c : [n]a -> [n]b -> [n]c -> [n](a, b, c)
val zip4 [n] 'a 'b 'c 'd : [n]a -> [n]b -> [n]c -> [n]d -> [n](a, b, c, d)
val zip5 [n] 'a 'b 'c 'd 'e : [n]a -> [n]b -> [n]c -> [n]d -> [n]e -> [n](a, b, c, d, e)
val unzip2 [n] 'a 'b : [n](a, b) -> ([n]a, [n]b)
val unzip3 [n] 'a 'b 'c : [n](a, b, c) -> ([n]a, [n]b, [n]c)
val unzip4 [n] 'a 'b 'c 'd : [n](a, b, c, d) -> ([n]a, [n]b, [n]c, [n]d)
val unzip5 [n] 'a 'b 'c 'd 'e : [n](a, b, c, d, e) -> ([n]a, [n]b, [n]c, [n]d, [n]e)

-- | Strided views: an offset, then a size and a stride for each dimension. They
-- fail as an index out of bounds if they would reach outside the array.
val flat_index_2d [n] 't : [n]t -> i64 -> (a: i64) -> i64 -> (b: i64) -> i64 -> [a][b]t
val flat_index_3d [n] 't : [n]t -> i64 -> (a: i64) -> i64 -> (b: i64) -> i64 -> (c: i64) -> i64 -> [a][b][c]t
val flat_index_4d [n] 't : [n]t -> i64 -> (a: i64) -> i64 -> (b: i64) -> i64 -> (c: i64) -> i64 -> (d: i64) -> i64 -> [a][b][c][d]t

-- | Writes through such a view: an offset, the strides and the values. They fail likewise.
val flat_update_2d [n] [a] [b] 't : *[n]t -> i64 -> i64 -> i64 -> [a][b]t -> *[n]t
val flat_update_3d [n] [a] [b] [c] 't : *[n]t -> i64 -> i64 -> i64 -> i64 -> [a][b][c]t -> *[n]t
val flat_update_4d [n] [a] [b] [c] [d] 't : *[n]t -> i64 -> i64 -> i64 -> i64 -> i64 -> [a][b][c][d]t -> *[n]t

-- | The parallel operations, as soacs.fut describes them. `scan` is inclusive.
val map [n] 'a 'b : (a -> b) -> [n]a -> *[n]b
val reduce [n] 'a : (a -> a -> a) -> a -> [n]a -> a
val reduce_comm [n] 'a : (a -> a -> a) -> a -> [n]a -> a
val scan [n] 'a : (a -> a -> a) -> a -> [n]a -> *[n]a

-- | Destination, indices and values. Indices out of range are ignored.
val scatter [k] [n] 't : *[k]t -> [n]i64 -> [n]t -> *[k]t
val scatter_2d [k] [l] [n] 't : *[k][l]t -> [n](i64, i64) -> [n]t -> *[k][l]t
val scatter_3d [k] [l] [m] [n] 't : *[k][l][m]t -> [n](i64, i64, i64) -> [n]t -> *[k][l][m]t

-- | Destination, operator, neutral element, indices and values, likewise.
val hist [k] [n] 't : *[k]t -> (t -> t -> t) -> t -> [n]i64 -> [n]t -> *[k]t
val hist_2d [k] [l] [n] 't : *[k][l]t -> (t -> t -> t) -> t -> [n](i64, i64) -> [n]t -> *[k][l]t
val hist_3d [k] [l] [m] [n] 't : *[k][l][m]t -> (t -> t -> t) -> t -> [n](i64, i64, i64) -> [n]t -> *[k][l][m]t

-- | A write-only view of an array of type `t`, shared by parallel iterations.
type acc 't

-- | Runs the function on each element in parallel, with an accumulator for the
-- destination. A write replaces an element or, for `hist_stream`, is combined
-- with it by the operator.
val scatter_stream [k] [n] 'a 'b : *[k]a -> (*acc ([k]a) -> b -> acc ([k]a)) -> [n]b -> *[k]a
val hist_stream [k] [n] 'a 'b : *[k]a -> (a -> a -> a) -> a -> (*acc ([k]a) -> b -> acc ([k]a)) -> [n]b -> *[k]a

-- | Writes a value at an index, unless that is out of range.
val acc_write [k] 'a : *acc ([k]a) -> i64 -> a -> *acc ([k]a)

-- | Differentiation, as ad.fut describes it.
val jvp2 'a 'b : (a -> b) -> a -> a -> (b, b)
val vjp2 'a 'b : (a -> b) -> a -> b -> (b, a)
val with_vjp 'a 'b : (a -> b) -> (b -> b -> a) -> a -> b
