-- A workgroup's loop exchanges two arrays whose sizes are equal only at run time.
-- ==
-- input { 40i64 40i64 [1, 2, 3] } auto output

def main (n: i64) (m: i64) (xs: []i32) =
  map (\x ->
         let (a, b) =
           loop (a, b) = (tabulate n (\i -> i32.i64 i * x), replicate m x) for _ < 3 do
             let b = b :> [n]i32
             in (scatter b (map (+ 1) (iota n)) (scan (+) 0 a), a :> [m]i32)
         in i32.sum a * i32.sum b)
      xs
