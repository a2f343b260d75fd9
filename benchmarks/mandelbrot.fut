-- The Mandelbrot set: arithmetic alone, in loops of very uneven length. Near the edge of
-- the set a fused multiply-add changes the count, hence the tag.
--
-- ==
-- "tiny" input { 4i64 2i64 50 } output { [[1, 5, 50, 2], [1, 5, 50, 2]] }
-- "small" notest chaotic input { 40i64 24i64 31 }
-- "cpu" notest chaotic input { 1000i64 600i64 255 }
-- "gpu" notest chaotic input { 10000i64 6000i64 255 }

module picture = import "../examples/mandelbrot"

def main (width: i64) (height: i64) (limit: i32) : [height][width]i32 = picture.main width height limit
