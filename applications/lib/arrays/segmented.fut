-- | Operations on arrays that flags divide into segments.

def segmented_scan [n] 't (op: t -> t -> t) (ne: t) (starts: [n]bool) (xs: [n]t) : [n]t =
  let carry (started, x) (starts, y) = (started || starts, if starts then y else op x y)
  in map (.1) (scan carry (false, ne) (zip starts xs))

-- | For each element of segments of these sizes, its segment and its place in that.
def places [n] (sizes: [n]i64) : [](i64, i64) =
  let ends = scan (+) 0 sizes
  let total = if n == 0 then 0 else last ends
  let firsts = map2 (\size end -> if size == 0 then -1 else end - size) sizes ends
  let owners = scan i64.max 0 (spread total 0 firsts (iota n))
  let starts = map2 (!=) owners (rotate (-1) owners)
  in zip owners (map (\x -> x - 1) (segmented_scan (+) 0 starts (replicate total 1)))

-- | Replaces each element by any number of others.
def expand 'a 'b (size: a -> i64) (get: a -> i64 -> b) (xs: []a) : []b =
  map (\(i, j) -> get xs[i] j) (places (map size xs))
