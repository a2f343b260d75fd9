-- What is invariant in a loop or map that seldom runs must not be computed where it does not.

def main [n] (xs: [n]i64) =
  let dear i = i64.sum (map (^ i) xs)
  in ( tabulate n (\i -> loop s = 0 for _k < i64.bool (i == 3) do s * 3 + dear i)
     , loop t = 0 for i < n do (loop (s, more) = (t, i == 3) while more do (s * 3 + dear i, s == 77)).0
     , loop t = 0 for i < n do t + i64.sum (tabulate (i64.bool (i == 3)) (\j -> (j + 1) * dear i))
     , loop t = 0 for i < n do loop t for k < i64.bool (i == 3) do t + (opaque (replicate n i))[k]
     )
