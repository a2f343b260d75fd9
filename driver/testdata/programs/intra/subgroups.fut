-- Scans and reductions of an operator that does not commute, in groups of whole
-- subgroups. Their teams are within a subgroup, span several, or straddle two.
--
-- ==
-- input { 1i64 8i64 } output { true }
-- input { 4i64 4i64 } output { true }
-- input { 4i64 6i64 } output { true }
-- input { 2i64 32i64 } output { true }
-- compiled input { 1i64 968i64 } output { true }

-- The functions x -> a x + b, composed.
def compose (a: i32, b: i32) (c: i32, d: i32) = (a * c, b * c + d)
def link (k: i64) (i: i64) (j: i64) = (i32.i64 (2 * (k + j) + 3), i32.i64 (i * 31 + j * j + k))

def main (rows: i64) (width: i64) : bool =
  let (sums, totals) =
    unzip (#[incremental_flattening(only_intra)]
           tabulate 3 (\k ->
                         let links = tabulate_2d rows width (link k)
                         in ( map (\row -> map (.1) (scan compose (1, 0) row)) links
                            , map (\row -> (reduce compose (1, 0) (reverse row)).1) links
                            )))
  let agrees k i =
    let (forward, same) =
      loop (forward, same) = ((1, 0), true) for j < width do
        let forward = compose forward (link k i j)
        in (forward, same && sums[k, i, j] == forward.1)
    let backward = loop all = (1, 0) for j < width do compose all (link k i (width - 1 - j))
    in same && totals[k, i] == backward.1 && forward.0 == backward.0
  in and (flatten (tabulate_2d 3 rows agrees))
