-- A histogram of pairs needs both ragged arrays laid out alike, which takes no copy.

def main (n: i64) =
  tabulate 3 (\r ->
    let k = r + n / n
    let bins =
      loop bins = zip (iota (n + r)) (replicate (n + r) 0i64) for i < n do
        if (i + r) % 2 == 0
        then reduce_by_index bins (\(a, b) (c, d) -> (a + c, i64.max b d)) (0, 0) (tabulate k (+ i)) (zip (iota k) (iota k))
        else bins
    in i64.sum (map (\(a, b) -> a + b) bins))
