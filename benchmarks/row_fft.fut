-- The power spectrum of each row, by Stockham's transform. A row's length is a power of two.
--
-- ==
-- "tiny" input { [[1f32, 2f32, 3f32, 4f32]] } output { [[100f32, 8f32, 4f32, 8f32]] }
-- "small" notest random input { [6][64]f32 }
-- "cpu" notest random input { [1000][1024]f32 }
-- "gpu" notest random input { [50000][1024]f32 }

type complex = (f32, f32)

def stage [n] (span: i64) (xs: [n]complex) : [n]complex =
  tabulate n (\i ->
    let k = i % span
    let j = i / (2 * span) * span + k
    let (a, b) = xs[j]
    let (c, d) = xs[j + n / 2]
    let angle = -f32.pi * f32.i64 (i % (2 * span)) / f32.i64 span
    in (a + c * f32.cos angle - d * f32.sin angle, b + c * f32.sin angle + d * f32.cos angle))

def spectrum [n] (row: [n]f32) : [n]f32 =
  let transformed = loop xs = map (\x -> (x, 0)) row for s < i64.ctz n do stage (1 << i64.i32 s) xs
  in map (\(a, b) -> a * a + b * b) transformed

def main [m] [n] (rows: [m][n]f32) : [m][n]f32 = map spectrum rows
