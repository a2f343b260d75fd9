-- | The parallel operations on arrays.
--
-- An operator `op` must be associative, with `ne` as its neutral element.
-- Histograms and scatters ignore indices that are out of range.

import "/prelude/array"

-- | Applies `f` to each element.
def map 'a [n] 'x (f: a -> x) (as: [n]a) : *[n]x = intrinsics.map f as

-- | Another name for `map`.
def map1 'a [n] 'x (f: a -> x) (as: [n]a) : *[n]x = intrinsics.map f as

-- | Applies `f` to corresponding elements of two arrays.
def map2 'a 'b [n] 'x (f: a -> b -> x) (as: [n]a) (bs: [n]b) : *[n]x =
  intrinsics.map (\(a, b) -> f a b) (intrinsics.zip2 as bs)

-- | Applies `f` to corresponding elements of three arrays.
def map3 'a 'b 'c [n] 'x (f: a -> b -> c -> x) (as: [n]a) (bs: [n]b) (cs: [n]c) : *[n]x =
  intrinsics.map (\(a, b, c) -> f a b c) (intrinsics.zip3 as bs cs)

-- | Applies `f` to corresponding elements of four arrays.
def map4 'a 'b 'c 'd [n] 'x (f: a -> b -> c -> d -> x) (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d) : *[n]x =
  intrinsics.map (\(a, b, c, d) -> f a b c d) (intrinsics.zip4 as bs cs ds)

-- | Applies `f` to corresponding elements of five arrays.
def map5 'a 'b 'c 'd 'e [n] 'x (f: a -> b -> c -> d -> e -> x) (as: [n]a) (bs: [n]b) (cs: [n]c) (ds: [n]d) (es: [n]e) : *[n]x =
  intrinsics.map (\(a, b, c, d, e) -> f a b c d e) (intrinsics.zip5 as bs cs ds es)

-- | Combines all elements with `op`, keeping their order.
def reduce [n] 'a (op: a -> a -> a) (ne: a) (xs: [n]a) : a = intrinsics.reduce op ne xs

-- | Like `reduce`, and often faster, for an `op` that is also commutative.
def reduce_comm [n] 'a (op: a -> a -> a) (ne: a) (xs: [n]a) : a = intrinsics.reduce_comm op ne xs

-- | Element `i` is the reduction of `xs[:i + 1]`.
def scan [n] 'a (op: a -> a -> a) (ne: a) (xs: [n]a) : *[n]a = intrinsics.scan op ne xs

-- | Element `i` is the reduction of `xs[:i]`.
def exscan [n] 'a (op: a -> a -> a) (ne: a) (xs: [n]a) : *[n]a =
  -- Shifting after the scan lets both the producer and the consumer fuse.
  let inclusive = scan op ne xs
  in map (\i -> if i == 0 then ne else #[unsafe] inclusive[i - 1]) (indices xs)

-- | Whether no element fails `p`.
def all [n] 'a (p: a -> bool) (xs: [n]a) : bool = and (map p xs)

-- | Whether some element satisfies `p`.
def any [n] 'a (p: a -> bool) (xs: [n]a) : bool = or (map p xs)

-- | Writes each `vs[j]` to `dest[is[j]]`. Values for the same index must be equal.
def scatter 't [k] [n] (dest: *[k]t) (is: [n]i64) (vs: [n]t) : *[k]t =
  intrinsics.scatter dest is vs

-- | `scatter` into two dimensions.
def scatter_2d 't [k] [l] [n] (dest: *[k][l]t) (is: [n](i64, i64)) (vs: [n]t) : *[k][l]t =
  intrinsics.scatter_2d dest is vs

-- | `scatter` into three dimensions.
def scatter_3d 't [k] [l] [m] [n] (dest: *[k][l][m]t) (is: [n](i64, i64, i64)) (vs: [n]t) : *[k][l][m]t =
  intrinsics.scatter_3d dest is vs

-- | `scatter` into `k` copies of `x`.
def spread 't [n] (k: i64) (x: t) (is: [n]i64) (vs: [n]t) : *[k]t =
  intrinsics.scatter (replicate k x) is vs

-- | Combines each `vs[j]` into `dest[is[j]]` with `op`, which must be commutative.
def reduce_by_index 'a [k] [n] (dest: *[k]a) (op: a -> a -> a) (ne: a) (is: [n]i64) (vs: [n]a) : *[k]a =
  intrinsics.hist dest op ne is vs

-- | `reduce_by_index` into two dimensions.
def reduce_by_index_2d 'a [k] [l] [n] (dest: *[k][l]a) (op: a -> a -> a) (ne: a)
                       (is: [n](i64, i64)) (vs: [n]a) : *[k][l]a =
  intrinsics.hist_2d dest op ne is vs

-- | `reduce_by_index` into three dimensions.
def reduce_by_index_3d 'a [k] [l] [m] [n] (dest: *[k][l][m]a) (op: a -> a -> a) (ne: a)
                       (is: [n](i64, i64, i64)) (vs: [n]a) : *[k][l][m]a =
  intrinsics.hist_3d dest op ne is vs

-- | `reduce_by_index` into `k` copies of `ne`.
def hist 'a [n] (op: a -> a -> a) (ne: a) (k: i64) (is: [n]i64) (vs: [n]a) : *[k]a =
  intrinsics.hist (replicate k ne) op ne is vs

local def one_if (condition: bool) : i64 = intrinsics.convert condition

-- The last of some running totals, or `zero` if there are none.
local def total [n] 't (zero: t) (running: [n]t) : t =
  if n == 0 then zero else #[unsafe] running[n - 1]

-- | The elements that satisfy `p`, in order.
def filter [n] 'a (p: a -> bool) (xs: [n]a) : *[]a =
  let keeps = map p xs
  let ranks = scan (+) 0 (map one_if keeps)
  let targets = map2 (\keep rank -> if keep then rank - 1 else -1) keeps ranks
  -- With room for all, the scatter need not wait for the count, and can join the scan.
  let kept = intrinsics.scatter (intrinsics.scratch n xs) targets xs
  in #[unsafe] kept[:total 0 ranks]

-- | The elements that satisfy `p`, and the others, each in order.
def partition [n] 'a (p: a -> bool) (xs: [n]a) : ?[k].([k]a, [n - k]a) =
  let firsts = map p xs
  let ranks = scan (+) 0 (map one_if firsts)
  let k = total 0 ranks
  let targets = map3 (\i first rank -> if first then rank - 1 else k + i - rank) (indices xs) firsts ranks
  let sorted = intrinsics.scatter (intrinsics.scratch n xs) targets xs
  in #[unsafe] (sorted[:k], sorted[k:])

-- | The elements that satisfy `p1`, the others that satisfy `p2`, and the rest, each in order.
def partition2 [n] 'a (p1: a -> bool) (p2: a -> bool) (xs: [n]a) : ?[k][l].([k]a, [l]a, [n - k - l]a) =
  let classes = map (\x -> if p1 x then 0i8 else if p2 x then 1 else 2) xs
  let ranks =
    scan (\(a, b) (c, d) -> (a + c, b + d))
         (0, 0)
         (map (\class -> (one_if (class == 0), one_if (class == 1))) classes)
  let (k, l) = total (0, 0) ranks
  let target (i: i64) (class: i8) (first: i64, second: i64) =
    if class == 0 then first - 1 else if class == 1 then k + second - 1 else k + l + i - first - second
  let sorted = intrinsics.scatter (intrinsics.scratch n xs) (map3 target (indices xs) classes ranks) xs
  let rest = #[unsafe] sorted[k:]
  in #[unsafe] (sorted[:k], rest[:l], rest[l:])

-- | Applies `f` to each element and joins the arrays that it gives, which may
-- differ in size. The results are: the size of each array; for each joined
-- element, whether it starts an array; where each array starts; the joined
-- elements; and the second results of `f`.
def flatmap [n] 'a 'b 'c (f: a -> ?[k].([k]b, c)) (xs: [n]a)
            : ?[m].(*[n]i64, *[m]bool, *[n]i64, *[m]b, *[n]c) =
  -- The pass flatten runs such a loop in parallel, and then has no need of `room`.
  let room = reduce_comm (+) 0 (map (\x -> let (part, _) = f x in length part) xs)
  let (m, out, sizes, extras) =
    loop (at, out, sizes, extras) =
           (0, intrinsics.scratch room ([] : [0]b), intrinsics.scratch n ([] : [0]i64), intrinsics.scratch n ([] : [0]c))
    for i < n do
      let (part, extra) = f (#[unsafe] xs[i])
      let size = length part
      in #[unsafe] (at + size, out with [at:at + size] = part, sizes with [i] = size, extras with [i] = extra)
  let joined = intrinsics.opaque (#[unsafe] out[:m])
  let offsets = map2 (-) (scan (+) 0 sizes) sizes
  let starts = map2 (\offset size -> if size > 0 then offset else -1) offsets sizes
  let flags = spread m false starts (map (\_ -> true) starts)
  in (sizes, flags, offsets, joined, extras)

-- | `flatmap` for a function that gives only the array.
def flatmap' [n] 'a 'b (f: a -> ?[k].[k]b) (xs: [n]a) : ?[m].(*[n]i64, *[m]bool, *[n]i64, *[m]b) =
  let (sizes, flags, offsets, joined, _) = flatmap (\x -> (f x, ())) xs
  in (sizes, flags, offsets, joined)
