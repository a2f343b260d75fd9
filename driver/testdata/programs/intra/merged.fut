-- Rows of several element types take each other's places in the arena.
-- ==
-- entry: mixed
-- input { [[3, 1, 4, 1, 5, 9, 2], [60, 5, 3, 50, 8, 9, 7]] }
-- output { [[3414, 3014, 2587, 2126, 1635, 1118, 572], [3343, 2741, 2246, 1600, 1117, 698, 134]] }
-- random input { [3][301]i32 } auto output

-- Each scan is written over the one before it.
-- ==
-- entry: overwritten
-- input { [[3, 1, 4, 1, 5, 9, 2], [60, 5, 3, 50, 8, 9, 7]] }
-- output { [[-3, -3, -3, -3, -3, -3, -3], [-152, -152, -152, -152, -152, -111, -70]] }
-- random input { [2][1100]i32 } auto output

entry mixed [m] [n] (rows: [m][n]i32) : [m][n]i32 =
  map (\row ->
         let wide = scan (+) 0 (map i64.i32 row)
         let key = wide[n - 1]
         let bytes = scan (+) 0 (map (\x -> u8.i64 (i64.i32 x + key)) row)
         let shorts = scan u16.max 0 (tabulate n (\i -> u16.u8 bytes[n - 1 - i] * 3))
         in reverse (scan (+) 0 (map2 (\s b -> i32.u16 s - i32.u8 b) shorts bytes)))
      rows

entry overwritten [m] [n] (rows: [m][n]i32) : [m][n]i32 =
  map (\row ->
         let sums = scan (+) 0 row
         let total = sums[n - 1]
         let peaks = scan i32.max i32.lowest (map (^ total) sums)
         let middle = peaks[n / 2]
         in reverse (scan (+) 0 (map (\x -> x - middle) peaks)))
      rows
