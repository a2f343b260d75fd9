-- | What every program has in scope.

open import "/prelude/functional"
open import "/prelude/array"
open import "/prelude/soacs"
open import "/prelude/math"
open import "/prelude/ad"

-- | Logical negation, as a function.
def not (x: bool) : bool = !x

-- | The identity, but the optimiser learns nothing about the result.
def opaque 't (x: t) : t = intrinsics.opaque x

-- | The identity; it marks a value for a debugger to print.
def trace 't (x: t) : t = x

-- | The identity; it marks a place for a debugger to stop.
def break 't (x: t) : t = x

-- | Short for `f32.i32`.
def r32 (x: i32) : f32 = intrinsics.convert x

-- | Short for `i32.f32`, which truncates.
def t32 (x: f32) : i32 = intrinsics.convert x

-- | Short for `f64.i32`.
def r64 (x: i32) : f64 = intrinsics.convert x

-- | Short for `i32.f64`, which truncates.
def t64 (x: f64) : i32 = intrinsics.convert x
