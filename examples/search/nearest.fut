-- | Exact search for the embeddings that are most like a query, by their dot product.

-- | A row of the index, and its dot product with the query.
type hit = {row: i64, score: f32}

local def no_hit : hit = {row = -1, score = -f32.inf}

-- | Equal scores go by their rows, so that no two hits tie.
local def precedes (a: hit) (b: hit) = a.score > b.score || a.score == b.score && a.row < b.row

local def best_after [n] (previous: hit) (scores: [n]f32) : hit =
  map2 (\row score -> if previous `precedes` {row, score} then {row, score} else no_hit) (iota n) scores
  |> reduce_comm (\a b -> if a `precedes` b then a else b) no_hit

-- | The k best hits of each query, best first. If the index has too few rows, the last hits have the row -1.
entry search [n] [q] [d] (index: [n][d]f32) (queries: [q][d]f32) (k: i64) : [q][k]hit =
  let scores = map (\query -> map (\row -> f32.sum (map2 (*) query row)) index) queries
  let (_, ranked) =
    loop (previous, ranked) = (replicate q {row = -1, score = f32.inf}, replicate k (replicate q no_hit))
    for rank < k do
      let hits = map2 best_after previous scores
      in (hits, ranked with [rank] = hits)
  in transpose ranked

-- | Replaces a row in place.
entry update [n] [d] (index: *[n][d]f32) (row: i64) (embedding: [d]f32) : *[n][d]f32 =
  index with [row] = embedding
