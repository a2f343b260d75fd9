-- Histograms of n points in k bins, against a loop for each bin. Each entry counts
-- the bins that differ. The shapes reach direct updates, and sub-histograms in
-- shared or device memory; the operators reach each kind of atomic update.
-- ==
-- entry: hardware halves swapped narrow wide locked packed two_dimensions blank
-- input { 0i64 3i64 } output { 0i64 }
-- input { 5i64 0i64 } output { 0i64 }
-- input { 1i64 1i64 } output { 0i64 }
-- input { 257i64 7i64 } output { 0i64 }
-- input { 5000i64 1i64 } output { 0i64 }
-- input { 6000i64 37i64 } output { 0i64 }
-- input { 12000i64 9001i64 } output { 0i64 }

-- More bins than a CPU's cache holds, for one thread and for several.
-- ==
-- entry: many_bins blank
-- no_oclgrind input { 300i64 20000i64 } output { 0i64 }
-- compiled input { 90001i64 20000i64 } output { 0i64 }

def noise (i: i64) : u32 =
  let x = u32.i64 (i + 1) * 2654435761
  in x ^ (x >> 15)

def noise64 i = u64.u32 (noise i) << 32 | u64.u32 (noise (i + 1))

-- The points go round the bins, and one place beyond each end.
def key (k: i64) (i: i64) = i % (k + 2) - 1

def expected 'a (op: a -> a -> a) (n: i64) (k: i64) (f: i64 -> a) (bin: i64) : a =
  (loop (total, i) = (f (-bin), bin + 1) while i < n do (op total (f i), i + k + 2)).0

def mismatches 'a (same: a -> a -> bool) (op: a -> a -> a) (ne: a) (f: i64 -> a) (n: i64) (k: i64) : i64 =
  let got = reduce_by_index (tabulate k (\bin -> f (-bin))) op ne (tabulate n (key k)) (tabulate n f)
  in i64.sum (tabulate k (\bin -> i64.bool (!same got[bin] (expected op n k f bin))))

entry hardware n k =
  let op (a, b, c, d) (e, f, g, h) = (a + e, i32.min b f, u32.max c g, d ^ h)
  in mismatches (==) op (0, i32.highest, 0, 0) (\i -> (noise i, i32.u32 (noise i), noise i, noise i)) n k

entry many_bins n k = mismatches (==) (+) 0 noise n k

entry halves n k =
  let op (a, b) (c, d) = (a + c, b ^ d)
  in mismatches (==) op (0, 0) (\i -> (i64.u64 (noise64 i), noise64 i)) n k

entry swapped n k =
  mismatches (==) (+) 0 (\i -> f32.u32 (noise i % 16)) n k
  + mismatches (==) (\a b -> a + b + 2 * a * b) 0 (\i -> i32.u32 (noise i)) n k

entry narrow n k =
  let op (a, b, c, d, e) (f, g, h, i, j) = (a + f, i16.min b g, c || h, d & i, f16.max e j)
  let element i =
    (u8.u32 (noise i), i16.u32 (noise i), noise i % 64 == 0, !(1u8 << u8.i64 (i % 3)), f16.u32 (noise i % 1000))
  in mismatches (==) op (0, i16.highest, false, 255, f16.lowest) element n k

entry wide n k =
  let op (a, b) (c, d) = (a + c, i64.max b d)
  in mismatches (==) op (0, i64.lowest) (\i -> (f64.u32 (noise i), i64.u64 (noise64 i))) n k

-- The parts depend on each other, so they must change together.
entry locked n k =
  let op (a: u8, i: i64, x: f32) (b, j, y) = if a > b || a == b && i < j then (a, i, x) else (b, j, y)
  in mismatches (==) op (0, i64.highest, 0) (\i -> (u8.u32 (noise i), i, f32.i64 i)) n k

-- These parts fit one word, of 64 bits and of 32.
entry packed n k =
  let least (x: f32, i: i32) (y, j) = if x < y || x == y && i < j then (x, i) else (y, j)
  let best (a: i16, p: bool, b: i8) (c, q, d) = (i16.max a c, if a == c then p || q else if a > c then p else q, b + d)
  in mismatches (==) least (f32.inf, i32.highest) (\i -> (-f32.u32 (noise i % 50), i32.i64 (-i))) n k
     + mismatches (==) best (i16.lowest, false, 0) (\i -> (-i16.u32 (noise i % 9), i % 5 == 0, i8.i64 i)) n k

entry two_dimensions n k =
  let got = reduce_by_index_2d (replicate k (replicate 2 0)) (+) 0 (tabulate n (\i -> (key k i, i % 3))) (tabulate n noise)
  let column j = expected (+) n k (\i -> if i > 0 && i % 3 == j then noise i else 0)
  in i64.sum (tabulate k (\bin -> i64.bool (got[bin, 0] != column 0 bin || got[bin, 1] != column 1 bin)))

-- The targets start from a value that is not neutral, and are left to the histogram to fill.
entry blank n k =
  let keys = tabulate n (key k)
  let sums = reduce_by_index (replicate k 7) (+) 0 keys (tabulate n noise)
  let peaks = reduce_by_index (replicate k (f64.i64 n / 2)) f64.max f64.lowest (opaque keys) (tabulate n f64.i64)
  let sum = expected (+) n k (\i -> if i > 0 then noise i else 7)
  let peak = expected f64.max n k (\i -> if i > 0 then f64.i64 i else f64.i64 n / 2)
  in i64.sum (tabulate k (\bin -> i64.bool (sums[bin] != sum bin || peaks[bin] != peak bin)))

-- A thread that clears the bins, and then has a check in its loop, makes each update once.
-- ==
-- entry: checked
-- input { [1, 2, 3] [0i64, 1i64, 1i64] } output { [1, 4, 0] }
entry checked [n] (xs: [n]i32) (is: [n]i64) = hist (+) 0 n is (map (\i -> xs[i]) is)
