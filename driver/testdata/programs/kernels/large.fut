-- Kernels that are large enough to be simplified apart from the host's code. Each must know
-- what holds where it stands, and nothing that holds only elsewhere.
-- ==
-- entry: checked
-- input { 1i64 [1, 2] } output { [243, 487] }
-- input { 2i64 [1, 2] } error: out of bounds

-- ==
-- entry: lifted
-- input { 7 [1, 2] } output { [121, 242] [7, 7] }

def churn (x: i32) = #[unroll] loop acc = x for _i < 120 do acc + opaque x

-- The branch shows that k is in range, but only after the first map. Its loop has state that
-- never changes, so that loop's kernel is simplified while the branch is still open.
entry checked [n] (k: i64) (xs: [n]i32) =
  let ys = map (\x -> churn (x + xs[k] - 2) + x + i32.i64 k - 1) xs
  in if 0 <= k && k < n && k < 2
     then (loop (zs, step) = (ys, 1) for _i < n - k do (map2 (\z x -> z + churn x + step * (x - 1)) zs xs, step)).0
     else ys

entry lifted (k: i32) (xs: []i32) = unzip (map (\x -> (churn x, k)) xs)
