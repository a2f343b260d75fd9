type item = {id: u8, weights: [2]f32, max_count: i64}
type choice = #left i32 | #right [2]i8
type other = #only bool

def table : []i32 = [1, 2, 3]

entry increment (xs: []i32) = map (+ 1) xs
entry gather (xs: []i32) (is: []i64) = map (\i -> xs[i]) is
entry steps (count: i64) (xs: []i32) = loop xs for _i < count do map (+ 1) (rotate 1 xs)
entry spin (x: i64) = loop x while x != 0 do #[trace] x + 2
entry set (i: i64) (xs: *[]i32) = xs with [i] = 9
entry set_then_fail (i: i64) (xs: *[]i32) = let xs = xs with [0] = 9 in xs with [i] = 9
entry set_from (xs: *[]i32) (ys: []i32) = let xs = xs with [0] = 9 in xs with [1] = ys[0]
entry twice (xs: []i32) = (xs, xs, copy table)
entry same_size [n] [m] (a: [n][m]f16) (b: [m]bool) (c: [][3]u8) = (a, b, c)
entry items (xs: [][]item) = xs
entry choose (x: i32) : choice = if x < 0 then #right [1, 2] else #left x
entry chosen (c: []choice) = match c[0] case #left x -> x case #right y -> i32.i8 y[1]
entry other : other = #only true
entry hollow (n: i64) : [n][0]i32 = replicate n []
entry square (n: i64) = tabulate_2d n n (+)
entry busy (xs: *[]i32) (is: []i64) : (i32, []i32) =
  let xs[0] = table[is[0]]
  let sums = scan (+) 0 (map (\i -> xs[i]) is)
  in (sums[1], sums ++ xs)
entry put_row (i: i64) (xs: *[]i32) (row: []i32) = xs with [i % 2:i % 2 + length row] = map (+ 1) row
entry put_rows (count: i64) (xs: *[]i32) (row: []i32) =
  loop xs for i < count do scatter xs (indices row) (map (+ (i32.i64 i + 1)) row)
entry put_each (count: i64) (xs: *[]i32) (ys: []i32) = loop xs for i < count do xs with [i] = xs[i] + i32.sum (map (^ i32.i64 i) ys)
entry put_both (count: i64) (xs: *[]i32) (ys: *[]i32) =
  let xs = put_rows count xs [1, 2]
  let ys = put_rows count ys (take 2 xs)
  in xs with [0] = ys[0]
entry put_until (count: i64) (xs: *[]i32) (row: []i32) =
  loop xs while xs[0] < i32.i64 count do let top = xs[0] in scatter xs (indices row) (map (+ (top + 1)) row)
entry search_then_put (count: i64) (xs: *[]i32) (ys: []i32) =
  let best = loop best = ys[0] for _i < count do i32.maximum (map (^ best) xs) / 2
  in xs with [0] = best
entry put_then_grow (count: i64) (xs: *[]i32) (ys: []i32) = let xs = put_each count xs ys in xs ++ xs
