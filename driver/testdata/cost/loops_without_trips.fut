-- Only one point takes a trip of a loop that starts from a row.

def main (n: i64) =
  let table = opaque (tabulate_2d 4 n (\r c -> (r * c + 2) % 5))
  in tabulate n (\i -> (loop row = table[i % 4] for k < i64.bool (i == 1) do map (+ (k + 1)) row)[i])
