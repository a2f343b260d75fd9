-- Radix sort, two bits at a time: sixteen rounds of a scan of four counters and a scatter.
--
-- ==
-- "tiny" input { [7u32, 4000000000u32, 0u32, 65536u32, 7u32, 2u32] }
-- output { [0u32, 2u32, 7u32, 7u32, 65536u32, 4000000000u32] }
-- "small" notest random input { [1000]u32 }
-- "cpu" notest random input { [250000]u32 }
-- "gpu" notest random input { [20000000]u32 }

-- How many keys have the digit 0, 1, 2 and 3.
type counts = (i32, i32, i32, i32)

def one (digit: u32) : counts =
  (i32.bool (digit == 0), i32.bool (digit == 1), i32.bool (digit == 2), i32.bool (digit == 3))

def plus ((a, b, c, d): counts) ((e, f, g, h): counts) : counts = (a + e, b + f, c + g, d + h)

-- Sorts by the digit at `shift`, and keeps the order of keys that agree there.
def sort_by_digit [n] (shift: u32) (keys: [n]u32) : [n]u32 =
  let digit key = (key >> shift) & 3
  let ranks = scan plus (0, 0, 0, 0) (map (digit >-> one) keys)
  let (zeros, ones, twos, _) = last ranks
  let place key ((a, b, c, d): counts) =
    match digit key
    case 0 -> a
    case 1 -> zeros + b
    case 2 -> zeros + ones + c
    case _ -> zeros + ones + twos + d
  in scatter (copy keys) (map2 (\key rank -> i64.i32 (place key rank - 1)) keys ranks) keys

def main [n] (keys: [n]u32) : [n]u32 =
  if n == 0 then keys else loop keys for round < 16 do sort_by_digit (u32.i32 (2 * round)) keys
