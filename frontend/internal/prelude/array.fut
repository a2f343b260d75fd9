-- | Building, reshaping and taking apart arrays. A result without `*` is a
-- view: it costs nothing, and shares memory with the argument.

open import "/prelude/zip"

-- | The outer size.
def length [n] 't (_: [n]t) : i64 = n

-- | Whether the outer size is zero.
def null [n] 't (_: [n]t) : bool = n == 0

-- | The first element, which must exist.
def head [n] 't (xs: [n]t) : t = xs[0]

-- | The final element, which must exist.
def last [n] 't (xs: [n]t) : t = xs[n - 1]

-- | All but the first element, which must exist.
def tail [n] 't (xs: [n]t) : [n - 1]t = xs[1:]

-- | All but the final element, which must exist.
def init [n] 't (xs: [n]t) : [n - 1]t = xs[:n - 1]

-- | The first `i` elements, which must exist.
def take [n] 't (i: i64) (xs: [n]t) : [i]t = xs[:i]

-- | All but the first `i` elements, which must exist.
def drop [n] 't (i: i64) (xs: [n]t) : [n - i]t = xs[i:]

-- | The same array, checked to have `i` elements and typed so.
def sized [n] 't (i: i64) (xs: [n]t) : [i]t = xs :> [i]t

-- | Undoes `++`. The type of the argument says where to cut.
def split [n] [m] 't (xs: [n + m]t) : ([n]t, [m]t) = (xs[:n], xs[n:] :> [m]t)

-- | The elements from last to first.
def reverse [n] 't (xs: [n]t) : [n]t = #[unsafe] (xs[::-1] :> [n]t)

-- | The elements of `xs`, then those of `ys`.
def (++) [n] [m] 't (xs: [n]t) (ys: [m]t) : *[n + m]t = intrinsics.concat xs ys

-- | Another name for `++`.
def concat [n] [m] 't (xs: [n]t) (ys: [m]t) : *[n + m]t = intrinsics.concat xs ys

-- | The numbers from 0 to `n - 1`. A negative `n` is an error.
def iota (n: i64) : *[n]i64 = intrinsics.iota n

-- | The valid indices of an array, in order.
def indices [n] 't (_: [n]t) : *[n]i64 = #[unsafe] intrinsics.iota n

-- | `n` copies of `x`. A negative `n` is an error.
def replicate 't (n: i64) (x: t) : *[n]t = intrinsics.replicate n x

-- | As many copies of `x` as the context needs.
def rep 't [n] (x: t) : *[n]t = intrinsics.replicate n x

-- | Element `i` of the result is `xs[(i + r) % n]`.
def rotate [n] 't (r: i64) (xs: [n]t) : *[n]t =
  -- One division in all, as 64-bit division is slow on a GPU.
  let shift = #[unsafe] r % intrinsics.max n 1
  in intrinsics.map (\i -> #[unsafe] xs[if i + shift < n then i + shift else i + shift - n])
                    (indices xs)

-- | An equal value that shares no memory, and so may be consumed.
def copy 't (x: t) : *t = intrinsics.copy x

-- | Like `copy`, but the result is really stored, in row-major order.
def manifest 't (x: t) : *t = intrinsics.manifest x

-- | Merges the two outer dimensions.
def flatten [n] [m] 't (xs: [n][m]t) : [n * m]t = intrinsics.flatten xs

-- | Merges the three outer dimensions.
def flatten_3d [n] [m] [l] 't (xs: [n][m][l]t) : [n * m * l]t = flatten (flatten xs)

-- | Merges the four outer dimensions.
def flatten_4d [n] [m] [l] [k] 't (xs: [n][m][l][k]t) : [n * m * l * k]t = flatten (flatten_3d xs)

-- | Undoes `flatten`. The type of the argument gives the shape.
def unflatten [n] [m] 't (xs: [n * m]t) : [n][m]t = intrinsics.unflatten n m xs

-- | Undoes `flatten_3d`.
def unflatten_3d [n] [m] [l] 't (xs: [n * m * l]t) : [n][m][l]t = unflatten (unflatten xs)

-- | Undoes `flatten_4d`.
def unflatten_4d [n] [m] [l] [k] 't (xs: [n * m * l * k]t) : [n][m][l][k]t = unflatten_3d (unflatten xs)

-- | Swaps the two outer dimensions.
def transpose [n] [m] 't (xs: [n][m]t) : [m][n]t = intrinsics.transpose xs

-- | Whether no element is false.
def and [n] (xs: [n]bool) : bool = intrinsics.reduce_comm (\x y -> x && y) true xs

-- | Whether some element is true.
def or [n] (xs: [n]bool) : bool = intrinsics.reduce_comm (\x y -> x || y) false xs

-- | Combines the elements with `acc` one at a time, from the first.
def foldl [n] 'a 'b (f: a -> b -> a) (acc: a) (xs: [n]b) : a =
  loop acc for x in xs do f acc x

-- | Combines the elements with `acc` one at a time, from the last.
def foldr [n] 'a 'b (f: b -> a -> a) (acc: a) (xs: [n]b) : a =
  loop acc for i < n do f (#[unsafe] xs[n - 1 - i]) acc

-- | The array whose element `i` is `f i`.
def tabulate 'a (n: i64) (f: i64 -> a) : *[n]a = intrinsics.map f (intrinsics.iota n)

-- | The array whose element `[i, j]` is `f i j`.
def tabulate_2d 'a (n: i64) (m: i64) (f: i64 -> i64 -> a) : *[n][m]a =
  -- The inner indices are made out here, so that a kernel need not check their size.
  let js = intrinsics.iota m
  in tabulate n (\i -> intrinsics.map (\j -> f i j) js)

-- | The array whose element `[i, j, k]` is `f i j k`.
def tabulate_3d 'a (n: i64) (m: i64) (l: i64) (f: i64 -> i64 -> i64 -> a) : *[n][m][l]a =
  let ks = intrinsics.iota l
  in tabulate_2d n m (\i j -> intrinsics.map (\k -> f i j k) ks)
