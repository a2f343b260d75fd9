-- Many tridiagonal systems at once. Gaussian elimination is three recurrences, and
-- each is a scan that composes functions. A workgroup solves one system, with its
-- intermediate rows in shared memory.
--
--     echo 16384 256 | futhgo run examples/tridiagonal.fut -e check --prefer intra
--
-- ==
-- input { [[0f32, 1f32, 1f32]] [[2f32, 4f32, 3f32]] [[1f32, 2f32, 0f32]] [[4f32, 15f32, 11f32]] }
-- output { [[1f32, 2f32, 3f32]] }
-- input { [[0f32], [0f32]] [[2f32], [5f32]] [[0f32], [0f32]] [[6f32], [-5f32]] } output { [[3f32], [-1f32]] }

-- ==
-- entry: check
-- input { 3i64 11i64 } output { true }
-- compiled input { 64i64 256i64 } output { true }

-- The function x -> (p x + q) / (r x + s).
type fraction = (f32, f32, f32, f32)

-- First one, then the other. Scaling changes no function, and keeps long products in range.
def then_fraction ((p, q, r, s): fraction) ((p', q', r', s'): fraction) : fraction =
  let (p, q, r, s) = (p' * p + q' * r, p' * q + q' * s, r' * p + s' * r, r' * q + s' * s)
  let scale = 1 / (f32.abs p + f32.abs q + f32.abs r + f32.abs s)
  in (p * scale, q * scale, r * scale, s * scale)

-- The x with x[i] = offset + factor * x[i - 1] for `(offset, factor) = step i`, starting from zero.
def recurrence (n: i64) (step: i64 -> (f32, f32)) : [n]f32 =
  map (.0) (scan (\(a, f) (b, g) -> (b + g * a, g * f)) (0, 1) (tabulate n step))

-- The x with below[i] x[i - 1] + diagonal[i] x[i] + above[i] x[i + 1] = right[i].
def solve [n] (below: [n]f32) (diagonal: [n]f32) (above: [n]f32) (right: [n]f32) : [n]f32 =
  let eliminate i : fraction = (diagonal[i], if i == 0 then 0 else -below[i] * above[i - 1], 1, 0)
  let pivots = map (\(p, _, r, _) -> p / r) (scan then_fraction (1, 0, 0, 1) (tabulate n eliminate))
  let forward = recurrence n (\i -> (right[i], if i == 0 then 0 else -below[i] / pivots[i - 1]))
  let backward = recurrence n (\k -> let i = n - 1 - k in (forward[i] / pivots[i], -above[i] / pivots[i]))
  in tabulate n (\i -> backward[n - 1 - i])

def main [m] [n] (below: [m][n]f32) (diagonal: [m][n]f32) (above: [m][n]f32) (right: [m][n]f32) : [m][n]f32 =
  map4 solve below diagonal above right

-- Numbers within 1 of `centre`.
def coefficients (m: i64) (n: i64) (seed: i64) (centre: f32) : [m][n]f32 =
  tabulate_2d m n (\k i -> centre + f32.i64 ((k * 31 + i * seed) % 23 - 11) / 11)

def systems m n = (coefficients m n 3 0, coefficients m n 5 4, coefficients m n 7 0, coefficients m n 13 0)

entry sample (m: i64) (n: i64) : [m][n]f32 =
  -- Without `opaque` the systems would be made inside the solver, as real ones cannot be.
  let (below, diagonal, above, right) = opaque (systems m n)
  in main below diagonal above right

-- Whether every equation holds.
entry check (m: i64) (n: i64) : bool =
  let (below, diagonal, above, right) = systems m n
  let xs = sample m n
  let holds k i =
    let x j = if 0 <= j && j < n then xs[k, j] else 0
    in f32.abs (below[k, i] * x (i - 1) + diagonal[k, i] * x i + above[k, i] * x (i + 1) - right[k, i]) < 1e-4
  in and (flatten (tabulate_2d m n holds))
