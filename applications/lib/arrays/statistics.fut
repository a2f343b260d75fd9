-- | Summaries of samples.

import "sort"

module statistics (R: real) = {
  type t = R.t
  type moments = {count: t, mean: t, spread: t}

  def nothing : moments = {count = R.i64 0, mean = R.i64 0, spread = R.i64 0}

  def pool (a: moments) (b: moments) : moments =
    let count = a.count R.+ b.count
    let share = R.(b.count / max count (i64 1))
    let gap = b.mean R.- a.mean
    in {count, mean = R.(a.mean + gap * share), spread = R.(a.spread + b.spread + gap * gap * a.count * share)}

  def moments (xs: []t) : moments = reduce pool nothing (map (\x -> nothing with count = R.i64 1 with mean = x) xs)

  def mean xs = (moments xs).mean

  def deviation xs =
    let m = moments xs
    in R.(sqrt (m.spread / (m.count - i64 1)))

  def quantiles [n] [k] (shares: [k]t) (xs: [n]t) : [k]t =
    let sorted = sort (R.<) xs
    let at share =
      let place = share R.* R.i64 (n - 1)
      let below = R.to_i64 (R.floor place)
      in R.lerp sorted[below] sorted[i64.min (n - 1) (below + 1)] (place R.- R.floor place)
    in map at shares
}
