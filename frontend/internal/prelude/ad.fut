-- | Automatic differentiation. Forward mode (`jvp`) pushes a change of the
-- input through a function; reverse mode (`vjp`) pulls a weighting of the
-- output back. Prefer forward mode for few inputs, reverse mode for few outputs.

import "/prelude/soacs"

-- | `f x`, and the Jacobian of `f` at `x` times the tangent.
def jvp2 'a 'b (f: a -> b) (x: a) (tangent: a) : (b, b) = intrinsics.jvp2 f x tangent

-- | `f x`, and the cotangent times the Jacobian of `f` at `x`.
def vjp2 'a 'b (f: a -> b) (x: a) (cotangent: b) : (b, a) = intrinsics.vjp2 f x cotangent

-- | `jvp2` for many tangents at once.
def jmp2 [n] 'a 'b (f: a -> b) (x: a) (tangents: [n]a) : (b, [n]b) = (f x, map (\t -> (jvp2 f x t).1) tangents)

-- | `vjp2` for many cotangents at once.
def mjp2 [n] 'a 'b (f: a -> b) (x: a) (cotangents: [n]b) : (b, [n]a) = (f x, map (\c -> (vjp2 f x c).1) cotangents)

-- | `jvp2` without the value.
def jvp 'a 'b (f: a -> b) (x: a) (tangent: a) : b = (intrinsics.jvp2 f x tangent).1

-- | `vjp2` without the value.
def vjp 'a 'b (f: a -> b) (x: a) (cotangent: b) : a = (intrinsics.vjp2 f x cotangent).1

-- | `jmp2` without the value.
def jmp [n] 'a 'b (f: a -> b) (x: a) (tangents: [n]a) : [n]b = map (jvp f x) tangents

-- | `mjp2` without the value.
def mjp [n] 'a 'b (f: a -> b) (x: a) (cotangents: [n]b) : [n]a = map (vjp f x) cotangents

-- | `f x`, which reverse mode differentiates as `adjoint result cotangent`.
def with_vjp 'a 'b (f: a -> b) (adjoint: b -> b -> a) (x: a) : b = intrinsics.with_vjp f adjoint x

-- | Like `with_vjp`, but `f` also gives a tape, which only `adjoint` sees.
def with_vjp_tape 'a 'b 'c (f: a -> (c, b)) (adjoint: (c, b) -> a) (x: a) : b =
  (intrinsics.with_vjp f (\(tape, _) (_, cotangent) -> adjoint (tape, cotangent)) x).1
