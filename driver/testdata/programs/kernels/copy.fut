-- Copies of k matrices of m rows and n columns between layouts. Each entry counts
-- the elements that are not where they should be. The shapes reach square, flat
-- and tall tiles, matrices too small for a tile, and plain transfers.
-- ==
-- entry: transposed batched strided joined updated
-- input { 1i64 0i64 4i64 } output { 0i64 }
-- input { 1i64 1i64 1i64 } output { 0i64 }
-- input { 2i64 1i64 300i64 } output { 0i64 }
-- input { 50i64 3i64 5i64 } output { 0i64 }
-- input { 2i64 33i64 70i64 } output { 0i64 }
-- input { 2i64 3i64 700i64 } output { 0i64 }
-- input { 1i64 1100i64 2i64 } output { 0i64 }

def value (b: i64) (i: i64) (j: i64) = b * 1000003 + i * 1009 + j

-- Flattening after opaque makes the array row-major, whatever view it was.
def mismatches [k] [m] [n] 'a (same: a -> a -> bool) (got: [k][m][n]a) (f: i64 -> i64 -> i64 -> a) : i64 =
  let flat = opaque (flatten_3d (opaque got))
  in i64.sum (map2 (\x p -> i64.bool (!same x (f (p / n / m) (p / n % m) (p % n)))) flat (indices flat))

def every_width b i j =
  let v = value b i j in (v, f32.i64 v, i16.i64 v, v % 3 == 0)

entry transposed k m n =
  let xs = opaque (tabulate_2d (k * m) n (every_width 0))
  in mismatches (==) [copy (transpose xs)] (\_ j i -> every_width 0 i j)

entry batched k m n =
  let xs = opaque (tabulate_3d k m n value)
  in mismatches (==) (map transpose xs) (\b j i -> value b i j)

entry strided k m n =
  let xs = opaque (tabulate_3d k m n value)
  in mismatches (==) xs[::-1, :, ::2] (\b i j -> value (k - 1 - b) i (2 * j))
     + mismatches (==) (transpose xs) (\i b j -> value b i j)

entry joined k m n =
  let xs = opaque (tabulate_2d m n (value 0))
  let ys = opaque (tabulate_2d n m (\j i -> value 1 i j))
  in mismatches (==) (replicate k xs ++ [transpose ys] ++ replicate 2 (replicate m (iota n)))
                (\b i j -> if b <= k then value (b / k) i j else j)

entry updated k m n =
  let xs = opaque (tabulate_2d n m (\j i -> value 1 i j))
  let ys = replicate k (replicate m (replicate (n + 2) 7))
  in mismatches (==) (ys with [k - 1, :, 1:n + 1] = transpose xs)
                (\b i j -> if b == k - 1 && 0 < j && j <= n then value 1 i (j - 1) else 7)
