-- Weights summed by key. The bins are too many for shared memory, and threads seldom meet.
--
-- ==
-- "tiny" input { 4i64 [1u32, 7u32, 5u32, 0u32] [10, 20, 30, 40] } output { [40, 40, 0, 20] }
-- "small" notest random input { 20000i64 [5000]u32 [5000]i32 }
-- "cpu" notest random input { 1000000i64 [4000000]u32 [4000000]i32 }
-- "gpu" notest random input { 1000000i64 [100000000]u32 [100000000]i32 }

def main [n] (bins: i64) (keys: [n]u32) (weights: [n]i32) : [bins]i32 =
  hist (+) 0 bins (map (\key -> i64.u32 (key % u32.i64 bins)) keys) weights
