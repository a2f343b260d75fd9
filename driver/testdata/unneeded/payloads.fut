-- The arrays of a constructor that a value does not have take no memory and cannot fail.
type slot 'a = #empty | #full a

def window [n] (k: i64) (xs: [n]i32) : slot ([k]i32) = if 0 <= k && k <= n then #full xs[:k] else #empty
def total [n] (s: slot ([n]i32)) = match s case #empty -> -1 case #full ys -> i32.sum ys

-- ==
-- entry: on_host through_call in_loop nested
-- input { 2i64 [3, 4, 5] } output { 7 }
-- input { -7i64 [3, 4, 5] } output { -1 }
-- input { 4000000000000i64 [3, 4, 5] } output { -1 }
entry on_host k xs = total (copy (window k xs))
entry through_call k xs = #[noinline] total (#[noinline] window k xs)
entry in_loop k xs = total (loop s = #empty for i < length xs do if i == 1 then window k xs else s)
entry nested k xs =
  match (if xs[0] > 0 then #full (window k xs) else #empty) : slot (slot ([k]i32))
  case #full s -> total s
  case #empty -> 0

-- ==
-- entry: in_threads
-- input { [2i64, -7, 4000000000000, 0] [3, 4, 5] } output { [7, -1, -1, 0] }
entry in_threads (ks: []i64) xs = map (\k -> total (window k xs)) ks

-- ==
-- entry: in_an_array
-- input { 2i64 [[3, 4], [0, 6]] } output { [7, -1, 7] }
-- input { -7i64 [[3, 4], [0, 6]] } output { [-1, -1, -1] }
entry in_an_array k (rows: [][]i32) =
  let slots = opaque (map (\row -> if row[0] > 0 then window k row else #empty) rows)
  in map total (slots ++ [window k rows[0]])

-- ==
-- entry: divided
-- input { 0i64 [3, 4, 5, 6] } output { -1 }
-- input { 2i64 [3, 4, 5, 6] } output { 7 }
entry divided [n] (parts: i64) (xs: [n]i32) =
  total (if parts == 0 then #empty else #full (take (n / parts) xs) : slot ([n / parts]i32))

-- An array of the absent one's size is still an error.
-- ==
-- entry: size_is_kept
-- input { 5i64 [3] } output { [0, 0, 0, 0, 0] }
-- input { -7i64 [3] } error: Range
def or_zeros [n] (s: slot ([n]i32)) : [n]i32 = match s case #empty -> replicate n 0 case #full ys -> ys
entry size_is_kept k xs = or_zeros (window k xs)

-- ==
-- entry: compared
-- input { 2i64 [3, 4] } output { false true }
-- input { 9i64 [3, 4] } output { true true }
entry compared k xs = (window k xs == #empty, window k xs == (opaque [window k xs])[0])
