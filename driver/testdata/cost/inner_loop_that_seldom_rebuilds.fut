-- The inner loop gets no workgroup of its own, which would copy the array each time that it ends.
def main [n] (xs: [n]i64) =
  loop (a: *[n]i64) = replicate n 1 for i < n do
    let rebuilt k = tabulate n (\j ->
      match (if (j + k) % 5 < 2 then #some xs else #none) : #some ([n]i64) | #none
      case #some _ -> ((i + 1) % n + (i * 7 + 5 + j) % n) / 2
      case #none -> j)
    in (loop (k, a) = (i % 3, a) while k > 0 do
          (k - 1, if i == 1 then rebuilt k else scatter a (tabulate 3 (+ 1)) (replicate 3 1))).1
