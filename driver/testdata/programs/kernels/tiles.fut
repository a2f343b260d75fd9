-- Tiled and transposed maps, at sizes that fill no tile. The elements are mostly integers,
-- so that any point which is left out, or any trip made twice, shows in the result.

-- ==
-- entry: product
-- random input { [35][19]i32 [19][21]i32 } auto output
-- random input { [9][0]i32 [0][9]i32 } auto output
-- random input { [1][5]i32 [5][1]i32 } auto output
-- random input { [0][5]i32 [5][9]i32 } auto output
-- random input { [70][18]i32 [18][3]i32 } auto output
-- random input { [1][18]i32 [18][270]i32 } auto output
-- compiled random input { [260][17]i32 [17][131]i32 } auto output
entry product [n] [k] [m] (a: [n][k]i32) (b: [k][m]i32) =
  map (\row -> #[sequential_inner] map (\column -> i32.sum (map2 (*) row column)) (transpose b)) a

-- A batch, with both operands transposed, two accumulators, and work before and after.
-- ==
-- entry: batched
-- random input { [2][18][11]u8 [2][19][18]i16 [11][19]i64 } auto output
entry batched [p] [n] [k] [m] (a: [p][k][n]u8) (b: [p][m][k]i16) (c: [n][m]i64) =
  tabulate_3d p n m (\q i j ->
                       let (low, sum) =
                         loop (low, sum) = (i32.i64 (i * j), c[i, j]) for t < k do
                           let x = i32.u8 a[q, t, i] + i32.i64 i
                           let y = i32.i16 b[q, j, t]
                           in (i32.min low (x + y), sum * 3 + i64.i32 (x ^ y))
                       in sum - i64.i32 low + q)

-- The result takes the place of c, which the loop starts from.
-- ==
-- entry: in_place
-- random input { [13][17]i32 [17][21]i32 [13][21]i32 } auto output
entry in_place [n] [k] [m] (a: [n][k]i32) (b: [k][m]i32) (c: *[n][m]i32) =
  c with [0:n] = tabulate_2d n m (\i j -> loop sum = c[i, j] for t < k do sum + a[i, t] * b[t, j])

-- Short inner loops draw on one stream of staged centres.
-- ==
-- entry: nearest
-- random input { [13][7]f32 [41][7]f32 } auto output
-- random input { [2][70]f32 [33][70]f32 } auto output
-- random input { [3][0]f32 [33][0]f32 } auto output
entry nearest [k] [d] (centres: [k][d]f32) (points: [][d]f32) =
  let search (point: [d]f32) =
    loop (least, best) = (f32.inf, -1) for c < k do
      let gap = loop gap = 0 for t < d do f32.max gap (f32.abs (point[t] - centres[c, t]))
      in if gap < least then (gap, c) else (least, best)
  in map (\point -> (search point).1) points

-- A table of the thread's own, and a second loop that needs the first.
-- ==
-- entry: tables
-- random input { [37]u32 [70]u32 } auto output
entry tables (xs: []u32) (ys: []u32) =
  map (\x ->
         let counts = loop counts = replicate 4 0u32 for y in ys do let i = i64.u32 ((x ^ y) & 3) in counts with [i] = counts[i] + y
         in loop sum = x for y in ys do sum * 5 + counts[i64.u32 (y & 3)])
      xs

-- Checks in a staged read and at a point. Only the points that exist may fail.
-- ==
-- entry: checked
-- input { 35i64 20i64 20i64 99i64 } output { 48830i64 }
-- input { 35i64 20i64 19i64 99i64 } error: \[19\] out of bounds
-- input { 35i64 20i64 20i64 51i64 } error: \[51\] out of bounds
entry checked (n: i64) (trips: i64) (staged: i64) (own: i64) =
  let (xs, ys) = (opaque (iota staged), opaque (iota own))
  in i64.sum (opaque (tabulate n (\i -> loop sum = 0 for t < trips do sum + xs[t] * ys[i + t / 2 * 2] / 4)))

-- Rows are walked, in a host loop that leaves them alone, and rows are yielded.
-- ==
-- entry: rows
-- random input { 2 [19][17]i32 } auto output
-- random input { 2 [19][3]i32 } auto output
entry rows [n] [m] (rounds: i32) (a: [n][m]i32) =
  let mix seed (row: [m]i32) = loop seed for x in row do seed * 7 + x
  let seeds = loop seeds = replicate n 1 for _round < rounds do map2 mix (rotate 1 seeds) a
  in map2 (\seed row -> (loop (out, last) = (copy row, seed) for t < m do (out with [t] = last, last + row[t])).0) seeds a

-- Each thread's rows take turns in two buffers, for an odd and an even number of steps.
-- ==
-- entry: smooth
-- random input { 3 [17][18]i32 } auto output
-- random input { 2 [3][5]i32 } auto output
-- random input { 0 [3][5]i32 } auto output
entry smooth [m] (steps: i32) (rows: [][m]i32) =
  #[sequential_inner]
  map (\(row: [m]i32) -> loop row for _step < steps do tabulate m (\j -> row[(j + 1) % m] - 3 * row[(j + m - 1) % m])) rows

-- ==
-- entry: floats
-- random input { [20][18]f32 [17][18]f32 } auto output
entry floats [k] (a: [][k]f32) (b: [][k]f32) = map (\x -> #[sequential_inner] map (\y -> f32.sum (map2 (*) x y)) b) a

-- Each box has its own number of neighbours, which may be none, and its points all read the same rows.
-- ==
-- entry: boxes
-- random input { [3]u8 [3][37]i32 } auto output
-- compiled random input { [5]u8 [5][300]i32 } auto output
entry boxes [n] [m] (counts: [n]u8) (points: [n][m]i32) =
  tabulate_2d n m (\box i ->
                     loop sum = 0 for k < i64.u8 counts[box] % 4 do
                       let other = points[(box + k) % n]
                       in 3 * sum + #[sequential] i32.sum (map (\y -> y ^ points[box, i]) other))
