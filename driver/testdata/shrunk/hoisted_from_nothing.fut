-- A loop's length comes from an array that is hoisted out of a map over nothing.
-- ==
-- input { [1i64, 2, 3, 4] } auto output

def main [n] (xs: [n]i64) =
  let [k] (none: [k]i64) = filter (< 0) xs
  let row x =
    (loop (left, ys) = (i64.sum (exscan i64.min 9 xs) % 4, replicate k x) while left > 0 do
       (left - 1, scan (+) 0 ys)).1
  in map (\x -> i64.sum (row x)) none
