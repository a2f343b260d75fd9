-- How often each byte occurs. The bins fit in shared memory, and threads compete for them.
--
-- ==
-- "tiny" input { 4i64 [1u8, 3u8, 1u8, 0u8, 9u8, 1u8] } output { [1, 3, 0, 1] }
-- "small" notest random input { 256i64 [20000]u8 }
-- "cpu" notest random input { 256i64 [20000000]u8 }
-- "gpu" notest random input { 256i64 [500000000]u8 }

def main [n] (bins: i64) (bytes: [n]u8) : [bins]i32 =
  hist (+) 0 bins (map i64.u8 bytes) (replicate n 1)
