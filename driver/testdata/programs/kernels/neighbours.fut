-- Maps that a CPU's lanes treat specially, against the interpreter.
-- ==
-- entry: stencil masked_strides turned own_rows
-- input { 1i64 } auto output
-- input { 71i64 } auto output

def offsets : [3]i64 = [-1, 0, 1]

-- The loop is unrolled, and its indices wrap around without a division.
entry stencil (n: i64) =
  let xs = opaque (tabulate n (\i -> i * i))
  in tabulate n (\i -> loop sum = 0 for q < 3 do 3 * sum + xs[(i + offsets[q]) % n])

-- Only some lanes load, and only some store, three elements apart.
entry masked_strides (n: i64) =
  let rows = opaque (tabulate_2d n 3 (\i j -> i32.i64 (10 * i + j)))
  in tabulate n (\i -> if i % 5 == 0 then [0, 1, 2] else [rows[i - 1, 2], rows[i, 0], rows[i, 1] * 2])

-- A sine and a cosine of one angle, in both orders, of an angle that changes, and of a large one.
entry turned (n: i64) =
  unzip3 (tabulate n (\i ->
    let angle = f32.i64 i * 0.25 - 3
    let large = f32.i64 i * 4096 + 0.5
    in ( f32.sin angle + 3 * f32.cos angle + 5
       , f32.cos large + 3 * f32.sin large + 5
       , loop x = angle for _k < i % 3 do f32.cos x + f32.sin (x + 1) + f32.sin x + 4
       )))

-- Each thread has a row of device memory, and the number of threads is padded.
entry own_rows (n: i64) =
  #[sequential_inner]
  tabulate n (\i ->
    last (loop row = tabulate n (+ i) for j < n - 1 do row with [j + 1] = (3 * row[j] + row[j + 1]) % 1009))
