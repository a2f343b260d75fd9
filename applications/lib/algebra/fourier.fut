-- | The fast Fourier transform, over any field with roots of unity.

import "field"

module type with_roots = {
  include field

  -- | `root n k` is the `k`th power of a primitive `n`th root of unity.
  val root : i64 -> i64 -> t
}

module fourier (F: with_roots) = {
  type t = F.t

  def butterflies [n] (direction: i64) (xs: [n]t) : [n]t =
    let half = assert (n & (n - 1) == 0) (n / 2)
    let twiddles = tabulate half (\k -> F.root n (direction * k % n))
    let stage from (to: *[n]t) span =
      let butterfly j =
        let k = j % span
        let (a, b) = (from[j], from[j + half] F.* twiddles[k * (half / span)])
        let at = 2 * (j - k) + k
        in ((at, a F.+ b), (at + span, a F.- b))
      let (low, high) = unzip (tabulate half butterfly)
      let (places, values) = unzip (low ++ high)
      in scatter to places values
    let (xs, _) =
      loop (from: *[n]t, to: *[n]t) = (copy xs, copy xs) for round < i64.ctz n do
        (stage from to (1 << i64.i32 round), from)
    in xs

  def forward [n] (xs: [n]t) : [n]t = butterflies 1 xs

  def backward [n] (xs: [n]t) : [n]t =
    let share = F.(one / i64 n)
    in map (F.* share) (butterflies (-1) xs)

  def forward_2d [n] [m] (grid: [n][m]t) = map forward grid |> transpose |> map forward |> transpose

  def backward_2d [n] [m] (grid: [n][m]t) = map backward grid |> transpose |> map backward |> transpose

  -- | The coefficients of the product of two polynomials.
  def convolve [n] [m] (xs: [n]t) (ys: [m]t) : [n + m]t =
    let size = 1 << i64.i32 (64 - i64.clz (n + m - 1))
    let padded zs = tabulate size (\i -> if i < length zs then zs[i] else F.zero)
    in take (n + m) (backward (map2 (F.*) (forward (padded xs)) (forward (padded ys))))
}
