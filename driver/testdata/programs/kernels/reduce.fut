-- Reductions of m segments of n elements, against loops. Each entry counts the
-- segments that differ. The shapes reach lone threads, teams within a group, a
-- group for a segment, and several groups for a segment.
-- ==
-- entry: commutative ordered several_at_once wide
-- input { 0i64 5i64 } output { 0i64 }
-- input { 3i64 0i64 } output { 0i64 }
-- input { 1i64 1i64 } output { 0i64 }
-- input { 1i64 255i64 } output { 0i64 }
-- input { 2i64 257i64 } output { 0i64 }
-- input { 3i64 5000i64 } output { 0i64 }
-- input { 70i64 37i64 } output { 0i64 }
-- input { 9000i64 2i64 } output { 0i64 }

-- One long segment, shorter ones after it in the same context.
-- ==
-- entry: plain
-- input { 70001i64 } output { true true true }
-- input { 3i64 } output { true true true }
-- input { 100i64 } output { true true true }
-- input { 256i64 } output { true true true }
-- input { 0i64 } output { true true true }

def noise (s: i64) (i: i64) : u32 =
  let x = u32.i64 (s * 7919 + i + 1) * 2654435761
  in x ^ (x >> 15)

def fold 'a (op: a -> a -> a) (ne: a) (n: i64) (f: i64 -> a) : a =
  loop total = ne for i < n do op total (f i)

def mismatches 'a (same: a -> a -> bool) (m: i64) (parallel: i64 -> a) (sequential: i64 -> a) : i64 =
  let got = opaque (#[flattening(only_inner)] tabulate m parallel)
  in i64.sum (tabulate m (\s -> i64.bool (!same got[s] (sequential s))))

-- Composition of the functions a*x + b, which does not commute.
def compose (a: u32, b: u32) (c: u32, d: u32) = (a * c, b * c + d)

def affine s i = (noise s i | 1, noise i s)

entry commutative m n =
  mismatches (==) m
             (\s -> u32.sum (tabulate n (noise s)))
             (\s -> fold (+) 0 n (noise s))

entry ordered m n =
  mismatches (==) m
             (\s -> reduce compose (1, 0) (tabulate n (affine s)))
             (\s -> fold compose (1, 0) n (affine s))

-- Operands of every width share the block of partial results, and the mapped
-- array is a result too.
entry several_at_once m n =
  let (rows, totals) =
    unzip (#[flattening(only_inner)]
           tabulate m (\s ->
                         let xs = tabulate n (noise s)
                         in ( xs
                            , ( u8.sum (map u8.u32 xs)
                              , f64.maximum (map f64.u32 xs)
                              , any (\x -> x % 100 == 0) xs
                              , reduce (^) 0 (map i16.u32 xs)
                              )
                            )))
  let expected s =
    ( fold (+) 0 n (\i -> u8.u32 rows[s, i])
    , fold f64.max f64.lowest n (\i -> f64.u32 (noise s i))
    , fold (||) false n (\i -> noise s i % 100 == 0)
    , fold (^) 0 n (\i -> i16.u32 (noise s i))
    )
  in mismatches (==) m (\s -> totals[s]) expected

-- An operand of 160 bytes, of which a full group does not fit in shared memory.
type quad = (u64, u64, u64, u64)

def times ((a, b, c, d): quad) ((e, f, g, h): quad) : quad =
  (a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h)

def times5 (a, b, c, d, e) (f, g, h, i, j) = (times a f, times b g, times c h, times d i, times e j)

entry wide m n =
  let one: quad = (1, 0, 0, 1)
  let matrix s i : quad = (u64.u32 (noise s i), 1, 1, 0)
  let element s i = (matrix s i, matrix i s, matrix (s + 1) i, matrix (s + 2) i, matrix (s + 3) i)
  in mismatches (==) m
                (\s -> reduce times5 (one, one, one, one, one) (tabulate n (element s)))
                (\s -> fold times5 (one, one, one, one, one) n (element s))

entry plain n =
  ( u32.sum (tabulate n (noise 0)) == fold (+) 0 n (noise 0)
  , reduce compose (1, 0) (opaque (tabulate n (affine 1))) == fold compose (1, 0) n (affine 1)
  , f32.sum (opaque (replicate n 1)) == f32.i64 n
  )
