-- The Needleman-Wunsch score of the best alignment of two sequences. The table of
-- scores is cut into tiles; those on one anti-diagonal are independent, and so
-- are the cells on one anti-diagonal of a tile. A workgroup fills one tile in
-- shared memory, and only its last row and column are kept.
--
--     echo 1024 32 | futhgo run examples/alignment.fut -e check --prefer intra
--
-- ==
-- input { 2i64 [1u8, 2u8, 3u8, 4u8, 5u8] [1u8, 3u8, 4u8] } output { 2 }
-- input { 4i64 [7u8] [8u8] } output { -1 }
-- input { 4i64 [7u8, 7u8] empty([0]u8) } output { -4 }

-- ==
-- entry: check
-- input { 14i64 4i64 } output { true }
-- compiled input { 500i64 32i64 } output { true }

def gap : i32 = -2
def similarity (x: u8) (y: u8) : i32 = if x == y then 2 else -1

-- The score of aligning the first `i` of `n` symbols with nothing.
def all_gaps (n: i64) (i: i64) : i32 = gap * i32.i64 (i64.min i n)

-- From the row above a tile and the column to its left, gives its last row and
-- column. Each starts with a corner. Cells past a sequence's end repeat the last.
def fill [n] [m] [side] (ys: [n]u8) (xs: [m]u8) (y0: i64) (x0: i64) (above: [side]i32) (beside: [side]i32) : ([side]i32, [side]i32) =
  let b = side - 1
  let edges = tabulate_2d side side (\i j -> if i == 0 then above[j] else if j == 0 then beside[i] else 0)
  let tile =
    loop tile = edges for diagonal < 2 * b - 1 do
      let cell i =
        let j = diagonal - i
        let (y, x) = (y0 + i, x0 + j)
        in if j < 0 || j >= b
           then ((-1, -1), 0)
           else ( (i + 1, j + 1)
                , if y >= n
                  then tile[i, j + 1]
                  else if x >= m
                  then tile[i + 1, j]
                  else i32.max (tile[i, j] + similarity ys[y] xs[x]) (gap + i32.max tile[i, j + 1] tile[i + 1, j])
                )
      let (places, scores) = unzip (tabulate b cell)
      in scatter_2d tile places scores
  in unzip (tabulate side (\k -> (tile[b, k], tile[k, b])))

def score [n] [m] (b: i64) (ys: [n]u8) (xs: [m]u8) : i32 =
  let (height, width, side) = (n / b + 1, m / b + 1, b + 1)
  let (rows, _) =
    loop (rows, columns) =
           ( tabulate_2d width side (\x j -> all_gaps m (x * b + j))
           , tabulate_2d height side (\y i -> all_gaps n (y * b + i))
           )
    for diagonal < height + width - 1 do
      let first = i64.max 0 (diagonal - width + 1)
      let count = i64.min (diagonal + 1) height - first
      let (new_rows, new_columns) =
        unzip (tabulate count (\k ->
                                 let (y, x) = (first + k, diagonal - first - k)
                                 in fill ys xs (y * b) (x * b) rows[x] columns[y]))
      in ( scatter rows (tabulate count (\k -> diagonal - first - k)) new_rows
         , columns with [first:first + count] = new_columns
         )
  in rows[width - 1, b]

def main (b: i64) (ys: []u8) (xs: []u8) : i32 = score b ys xs

def sequence (seed: u32) (n: i64) : [n]u8 =
  tabulate n (\i -> let h = (u32.i64 i + seed) * 2654435761 in u8.u32 ((h ^ (h >> 15)) * 2246822519 >> 30))

entry sample (n: i64) (b: i64) : i32 = score b (sequence 1 n) (sequence 99991 n)

-- Whether the score is that of another method: a row at a time, with a scan for the gaps along it.
entry check (n: i64) (b: i64) : bool =
  let xs = sequence 99991 n
  let last_row =
    loop row = tabulate (n + 1) (all_gaps n) for y in sequence 1 n do
      let from_above j = if j == 0 then row[0] + gap else i32.max (row[j] + gap) (row[j - 1] + similarity y xs[j - 1])
      let best = scan i32.max i32.lowest (tabulate (n + 1) (\j -> from_above j - all_gaps n j))
      in tabulate (n + 1) (\j -> best[j] + all_gaps n j)
  in last_row[n] == sample n b
