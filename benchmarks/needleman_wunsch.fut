-- The score of aligning two sequences over four symbols: a wavefront of tiles, with many small launches.
--
-- ==
-- "tiny" input { 2i64 [0u8, 1u8, 2u8, 3u8, 5u8] [4u8, 2u8, 3u8] } output { 2 }
-- "small" notest random input { 32i64 [96]u8 [96]u8 }
-- "cpu" notest random input { 32i64 [2000]u8 [2000]u8 }
-- "gpu" notest random input { 32i64 [30000]u8 [30000]u8 }

module alignment = import "../examples/alignment"

def main (tile: i64) (ys: []u8) (xs: []u8) : i32 = alignment.score tile (map (& 3) ys) (map (& 3) xs)
