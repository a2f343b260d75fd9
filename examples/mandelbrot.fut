-- The Mandelbrot set, as the number of steps after which each point escapes.
--
--     echo 2048 1024 255 | futhgo run examples/mandelbrot.fut -n -P
--
-- ==
-- input { 4 2 50 } output { [[1, 5, 50, 2], [1, 5, 50, 2]] }
-- compiled input { 256 128 100 } auto output

type complex = {re: f32, im: f32}

def square_plus (z: complex) (c: complex) : complex =
  {re = z.re * z.re - z.im * z.im + c.re, im = 2 * z.re * z.im + c.im}

def escape_time (limit: i32) (c: complex) : i32 =
  let (_, steps) =
    loop (z, steps) = ({re = 0, im = 0}, 0)
    while steps < limit && z.re * z.re + z.im * z.im <= 4 do
      (square_plus z c, steps + 1)
  in steps

-- The picture is 4 wide, with square pixels, and centred on -0.5.
def main (width: i64) (height: i64) (limit: i32) : [height][width]i32 =
  let pixel = 4 / f32.i64 width
  let from_centre size i = (f32.i64 (2 * i + 1 - size) * 0.5) * pixel
  in tabulate_2d height width (\y x -> escape_time limit {re = from_centre width x - 0.5, im = from_centre height y})
