-- In the types of entry points, _ is a size that the checker has named.

-- entry: arithmetic : (n: i64) -> ([(n * 2) + 1]i64, [n * 2]i64)
entry arithmetic (n: i64) = let m = n * 2 let k = m + 1 in (iota k, iota m)

-- entry: slices : [n]u8 -> (i: i64) -> ?[_].([i]u8, [n - i]u8, [n]u8, [_]u8)
entry slices [n] (xs: [n]u8) i = (xs[:i], xs[i:], xs[::-1], xs[::2])

-- entry: ranges : (n: i64) -> ?[_].([n]i64, [n - 2]i64, [n]i64, [_]i64)
entry ranges (n: i64) = (0..<n, 2..<n, 1..2...n, n..>0)

-- entry: related : (i64, i64) -> ?[_].([_]i64, [_ + 1]i64)
entry related (n: i64, _: i64) = (iota n, iota (n + 1))

-- entry: piped : [n]i32 -> ?[_].[_]i32
entry piped [n] (xs: [n]i32) = xs |> filter (> 0) |> partition (> 2) |> (.1) |> reverse

-- entry: reshaped : (n: i64) -> [n * 2]f32 -> [2][n]f32
entry reshaped (n: i64) (xs: [n * 2]f32) = transpose (unflatten xs)

-- Sizes that are equal in each branch stay equal.
-- entry: branches : bool -> i64 -> i64 -> ?[_].[_](i64, i64)
entry branches c n m = let (a, b) = if c then (iota n, iota n) else (iota m, iota m) in zip a b

-- entry: filled : bool -> (n: i64) -> [n]i64
entry filled c n = if c then rep 0 else iota n

-- entry: equated : [n][m]i32 -> [m]i32 -> [n][m]i32
entry equated [n] [m] (rows: [n][m]i32) (other: [m]i32) = map (\row -> if row[0] > 0 then row else other) rows

-- entry: swapped : (n: i64) -> ([n]i64, [n]i64)
entry swapped n = loop (a, b) = (iota n, iota n) for _i < 3 do (b, a)

-- entry: growing : (n: i64) -> ?[_].[_][n]i64
entry growing n = loop rows = [] for _i < 3 do rows ++ [iota n]

-- entry: buffered : [n][m]i64 -> [n][m]i64
entry buffered [n] [m] (rows: [n][m]i64) =
  map (\row -> (loop (a, b) = (copy row, copy row) for _i < 3 do (scatter b (iota m) a, a)).0) rows

def last_of step = loop xs = [0i32] for i < 3i32 do step i

-- entry: from_function : [_]i32
entry from_function = last_of (\i -> [i, i])

def thrice step (xs: []i32) = loop xs for _i < 3 do step xs

-- entry: through_function : [2]i32
entry through_function = thrice reverse [1, 2]

-- entry: bound : [n]i32 -> ?[_].([_]i32, [_][_]i32)
entry bound [n] (xs: [n]i32) =
  let [k] (ys: [k]i32) = filter (> 0) xs in (ys, map (replicate k) ys)

-- entry: coerced : [n][m]i32 -> [2][m]i32
entry coerced [n] [m] (xs: [n][m]i32) = xs :> [2][]i32

-- entry: coerced_function : [n]i32 -> [2]i32
entry coerced_function [n] (xs: [n]i32) = ((\() -> copy xs) :> () -> [2]i32) ()

-- entry: field : {a: [n]i32} -> {a: [n + n]i32}
entry field [n] (r: {a: [n]i32}) = r with a = r.a ++ r.a

-- entry: local_sizes : [n]i32 -> ([n + n]i32, [1 + n]i32)
entry local_sizes [n] (xs: [n]i32) = let before ys = ys ++ xs in (before xs, before [0])

-- entry: with_binding : i64 -> ?[_].[_]i64
entry with_binding (n: i64) = iota (let m = n + 1 in m * m)
--                                  ^ warning: with bindings

def evens = filter (\x -> x % 2 == 0) (iota 10)

-- entry: constant : [_](i64, i64)
entry constant = zip evens (reverse evens)

def nothing 't : []t = filter (const true) []

-- entry: polymorphic_constant : [_]bool
entry polymorphic_constant : []bool = nothing

def halving [n] (xs: [n]i32) : i32 = if n < 2 then 0 else 1 + halving xs[:n / 2]

def blocks (rows: i64) (columns: i64) : [rows][columns]i32 =
  if rows > columns then transpose (blocks columns rows) else replicate rows (rep 0)

-- entry: recursive : (n: i64) -> (i32, [n][2]i32)
entry recursive n = (halving (replicate n 1), blocks n 2)

-- A loop keeps a size that is not yet inferred when it starts.
def refilled [n] (rows: [3][n]i32) : [3][n]i32 =
  map (\row -> (loop (a, _) = (row, row) for _i < 3 do (replicate n 1, a)).1) rows

-- Only the initial sizes show that the branches agree, and that one loop keeps them.
def blended [n] (xs: [n]i32) (ys: [n]i32) : ([n]i32, []i32) =
  loop (zs, log) = (xs, []) for i < 3 do
    (if i == 0 then zs else (loop (a, b) = (ys, zs) for _j < 2 do (b, a)).0, log ++ [i])

def exchanged [n] [m] (xs: [m]i32) (rows: [n][m]i32) : [n][m]i32 =
  map (\row -> (loop (a, b) = (xs, row) for _i < n do (b, a)).1) rows
