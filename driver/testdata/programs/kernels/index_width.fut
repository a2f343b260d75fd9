-- Kernels compute in 32 bits and multiply by reciprocals where their arguments allow
-- it. These entries launch one kernel with arguments of ever larger orders, and
-- compare it with the host's own arithmetic.
--
-- ==
-- entry: divides
-- input { 67i64 [7i64, 1, 268435455, 268435456, -3, 2147483647, 2147483648, 4294967303, 9223372036854775807, 5] }
-- output { true }

-- ==
-- entry: multiplies
-- input { 3i64 [5i64, 268435455, -268435455, 1073741823, 4294967296] }
-- output { [316i64, 864691122817990666, 864691121207377936, -4611686040975966198, 12884901889] }

def mixed (d: i64) (i: i64) : i64 =
  let large = i * 0x1234567890abcdef
  let signed = i32.i64 large
  let word = i32.i64 d | 1
  in i / d + 3 * (i % d) + 5 * ((i - 33) / d) + 7 * ((i - 33) %% d) + 11 * (large % d) + 13 * (large // d)
     + i64.u64 (u64.i64 large / u64.i64 d)
     + i64.u32 (u32.i32 signed % u32.i32 word) + i64.i32 (signed / word) + i64.i32 (signed // word)

entry divides (n: i64) (divisors: []i64) : bool =
  loop same = true for d in divisors do
    let parallel = tabulate n (mixed d)
    in loop same for i < n do same && parallel[i] == mixed d i

entry multiplies (n: i64) (factors: []i64) : []i64 =
  loop sums = map (const 0) factors for k < length factors do
    let f = factors[k]
    in sums with [k] = i64.sum (opaque (tabulate n (\i -> i * f * (f + f + f + f) + f + i64.bool (i * f == 0))))
