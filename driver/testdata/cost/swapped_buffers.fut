-- Each trip updates one cell of one buffer, and exchanges the two.

def main (n: i64) =
  let table = opaque (tabulate_2d 4 n (\r c -> (r * c + 2) % 5))
  in tabulate 3 (\i ->
       let (old, new) =
         loop (old, new) = (copy table[i], map (+ i) table[i + 1]) for k < n do
           (new with [k] = old[n - 1 - k] + 1, old)
       in old[0] + new[1])
