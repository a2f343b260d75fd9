-- Whether scans and reductions of m rows of n elements agree with loops. The operator
-- does not commute, and one of its operands takes two shuffles.
-- ==
-- input { 3i64 20i64 } output { [true, true, true] }
-- input { 3i64 1100i64 } output { [true, true, true] }
-- input { 2i64 9001i64 } output { [true, true] }

-- Too few points for sub-histograms, and then enough.
-- ==
-- entry: float_sums
-- input { 6i64 } output { [3f32, 5f32, 7f32] }
-- input { 4500i64 } output { [3372750f32, 3374250f32, 3375750f32] }

entry float_sums (n: i64) = hist (+) 0 3 (tabulate n (% 3)) (tabulate n f32.i64)

def compose (a: u8, b: u64) (c: u8, d: u64) = (a ^ c, if c & 1 == 0 then b + d else d - b)

def element (row: i64) (i: i64) = let x = u64.i64 (row * 7919 + i + 1) * 0x9e3779b97f4a7c15 in (u8.u64 (x >> 40), x)

def main (m: i64) (n: i64) =
  let scans = opaque (#[flattening(only_inner)] tabulate m (\row -> scan compose (0, 0) (tabulate n (element row))))
  let totals = opaque (#[flattening(only_inner)] tabulate m (\row -> reduce compose (0, 0) (tabulate n (element row))))
  in #[sequential]
     tabulate m (\row ->
                   let (total, right) =
                     loop (total, right) = ((0, 0), true) for i < n do
                       let total = compose total (element row i) in (total, right && scans[row, i] == total)
                   in right && totals[row] == total)
