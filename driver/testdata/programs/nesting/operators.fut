-- Operators that take arrays, or that differ between segments.

def times (a: [2][2]u32) (b: [2][2]u32) : [2][2]u32 =
  map (\row -> map (\column -> u32.sum (map2 (*) row column)) (transpose b)) a

def unit : [2][2]u32 = [[1, 0], [0, 1]]

def shears (n: i64) : [n][2][2]u32 =
  tabulate n (\i -> if i % 3 == 0 then [[1, u32.i64 i], [0, 1]] else [[1, 0], [u32.i64 i, 1]])

-- The product does not commute, and needs more than one round.
-- ==
-- entry: matrices
-- input { 0i64 } output { true true }
-- input { 1i64 } output { true true }
-- input { 70i64 } output { true true }
entry matrices (n: i64) =
  let ms = shears n
  let (product, prefixes) =
    loop (product, prefixes) = (unit, replicate n unit) for i < n do
      let product = times product ms[i]
      in (product, prefixes with [i] = product)
  in (reduce times unit ms == product, scan times unit ms == prefixes)

-- ==
-- entry: columns
-- input { [1i64, 0, 1] [[1, 2], [3, 4], [5, 6]] }
-- output { [9, 12] [[1, 2], [4, 6], [9, 12]] [[3, 4], [6, 8]] }
entry columns [n] [m] (bins: [n]i64) (rows: [n][m]i32) =
  ( reduce (map2 (+)) (replicate m 0) rows
  , scan (map2 (+)) (replicate m 0) rows
  , hist (map2 (+)) (replicate m 0) 2 bins rows
  )

-- Each bin keeps its row with the largest head.
-- ==
-- entry: best_rows
-- input { 100i64 } output { [[99i64, -99], [97i64, -97], [98i64, -98]] }
entry best_rows (n: i64) =
  hist (\a b -> if a[0] < b[0] then b else a) [-1, 0] 3 (map (% 3) (iota n)) (tabulate n (\i -> [i, -i]))

-- ==
-- entry: own_modulus
-- input { [5, 7] [[3, 4, 4], [3, 4, 4]] } output { [1, 4] }
entry own_modulus (moduli: []i32) (rows: [][]i32) =
  map2 (\m row -> reduce (\a b -> (a + b) % m) 0 row) moduli rows
