-- | The scalar functions, one entry point for each operator.
--
-- The library is compiled twice: the generator supplies the import "format" as
-- binary32.fut and then as binary64.fut, and appends the type to each name.
--
-- The functions agree with C's at zeros, infinities and NaN, and are within a
-- few ulp elsewhere. They assume that + - * round once and are never fused or
-- regrouped, but for `multiply_add`. They use no arrays, and those for f32 use no 64-bit type.

module rounded = import "rounded"
module algebraic = import "algebraic"
module exponential = import "exponential"
module trigonometric = import "trigonometric"
module special = import "special"

entry div x y = rounded.divide rounded.fused x y
entry sqrt x = rounded.square_root rounded.fused x
entry unfused_div x y = rounded.divide rounded.unfused x y
entry unfused_sqrt x = rounded.square_root rounded.unfused x

entry cbrt x = algebraic.cbrt x
entry hypot x y = algebraic.hypot x y
entry rem x y = algebraic.rem x y
entry fma x y z = algebraic.fma x y z

entry exp x = exponential.exp x
entry log x = exponential.log x
entry log2 x = exponential.log2 x
entry log10 x = exponential.log10 x
entry log1p x = exponential.log1p x
entry pow x y = exponential.pow x y
entry sinh x = exponential.sinh x
entry cosh x = exponential.cosh x
entry tanh x = exponential.tanh x
entry asinh x = exponential.asinh x
entry acosh x = exponential.acosh x
entry atanh x = exponential.atanh x

entry sin x = trigonometric.sin x
entry cos x = trigonometric.cos x
entry sin_cos x = trigonometric.sin_cos x
entry tan x = trigonometric.tan x
entry asin x = trigonometric.asin x
entry acos x = trigonometric.acos x
entry atan x = trigonometric.atan x
entry atan2 x y = trigonometric.atan2 x y
entry sinpi x = trigonometric.sinpi x
entry cospi x = trigonometric.cospi x
entry tanpi x = trigonometric.tanpi x
entry asinpi x = trigonometric.asinpi x
entry acospi x = trigonometric.acospi x
entry atanpi x = trigonometric.atanpi x
entry atan2pi x y = trigonometric.atan2pi x y

entry gamma x = special.gamma x
entry lgamma x = special.lgamma x
entry erf x = special.erf x
entry erfc x = special.erfc x
