-- A loop that one workgroup runs builds each state beside the last, and ends in either half of their block.
-- ==
-- entry: line grid wave nested scattered
-- input { 1i64 1i64 } auto output
-- input { 7i64 0i64 } auto output
-- input { 23i64 5i64 } auto output
-- input { 70i64 8i64 } auto output

def mix [n] (t: i64) (xs: [n]i64) : [n]i64 = tabulate n (\i -> (xs[(i + 1) % n] * 3 + xs[i / 2] + t) % 1009)

def digest [n] (xs: [n]i64) = i64.sum (map2 (\i x -> (i + 1) * x) (iota n) xs)

entry line (n: i64) (k: i64) = digest (loop xs = iota n for t < k do mix t xs)

entry grid (n: i64) (k: i64) =
  let start = tabulate_2d n (n + 1) (\i j -> i * j)
  in digest (flatten (loop g = start for _ < k do tabulate_2d n (n + 1) (\i j -> (g[(i + 1) % n, j] + 2 * g[i, j / 2]) % 1009)))

-- The old state lives on as another variable.
entry wave (n: i64) (k: i64) =
  let (now, before) = loop (now, before) = (iota n, replicate n 1) for t < k do (map2 (+) (mix t now) (reverse before), now)
  in (digest now, digest before)

entry nested (n: i64) (k: i64) =
  digest (loop xs = iota n for t < k do
            let ys = loop ys = xs for u < t do mix u ys
            in map2 (\x y -> (x + y) % 1009) (rotate 1 xs) ys)

entry scattered (n: i64) (k: i64) =
  let (xs, _) =
    loop (xs, t) = (iota n, 0) while t < k && xs[0] >= 0 do
      (scatter (replicate n t) (tabulate (n / 2) (\i -> n - 1 - 2 * i)) (take (n / 2) (mix t xs)), t + 1)
  in digest xs
