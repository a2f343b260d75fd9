-- Functions that stay calls, from points that run side by side and do not all make them.
-- ==
-- input { 37i64 } auto output
-- input { 3i64 } auto output

-- It does not end on a number that is not positive, which only points that never call it have.
#[noinline]
def steps_to_one (x: i32) : (i32, i32) =
  let (_, steps, peak) =
    loop (x, steps, peak) = (x, 0, x) while x != 1 do
      (if x & 1 == 0 then x >> 1 else 3 * x + 1, steps + 1, i32.max peak x)
  in (steps, peak)

#[noinline]
def weighed [n] (weights: [n]f32) (x: f32) : f32 =
  loop sum = 0 for w in weights do sum + w * f32.sin (x * w)

def main (n: i64) =
  let weights = opaque (tabulate 5 (\i -> f32.i64 i / 4))
  in unzip (tabulate n (\i ->
       let x = i32.i64 i - 7
       let (steps, peak) = if x > 0 then steps_to_one x else (x, (steps_to_one (i32.i64 n)).1)
       in (steps * 100000 + peak % (x * x + 1), weighed weights (f32.i32 x) + weighed weights 2)))
