-- A Julia set: the points z that stay small however often z becomes z * z + c.
--
-- ==
-- entry: render
-- input { 1i64 1i64 0f32 0f32 10 } output { [[[0u8, 0u8, 0u8, 255u8]]] }

type complex = {re: f32, im: f32}

def norm (z: complex) = z.re * z.re + z.im * z.im

-- The steps that z takes to escape, with a fraction that hides the bands; or -1.
def escape_time (c: complex) (limit: i32) (z: complex) : f32 =
  let (z, steps) =
    loop (z, steps) = (z, 0)
    while steps < limit && norm z < 256 do
      ({re = z.re * z.re - z.im * z.im + c.re, im = 2 * z.re * z.im + c.im}, steps + 1)
  in if norm z < 256 then -1 else f32.i32 steps + 4 - f32.log2 (f32.log2 (norm z))

def colour (time: f32) : [4]u8 =
  let wave phase = if time < 0 then 0 else u8.f32 (127 - 127 * f32.cos (0.4 * f32.sqrt time + phase))
  in [wave (-0.9), wave (-0.5), wave 0, 255]

-- | Draws the set for `c` as rows of RGBA pixels. A point that has not escaped after
-- `limit` steps is black.
entry render (width: i64) (height: i64) (c: complex) (limit: i32) : [height][width][4]u8 =
  let from_centre size i = f32.i64 (2 * i + 1 - size) * 1.65 / f32.i64 width
  in tabulate_2d height width (\y x -> colour (escape_time c limit {re = from_centre width x, im = from_centre height y}))
