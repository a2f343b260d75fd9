-- An inner loop writes slices that are short, although nothing in the program says so.

def main (n: i64) =
  let widths = opaque (tabulate n (\i -> i64.min (1 + i % 2) (n - i)))
  in tabulate 3 (\r ->
       i64.sum (loop a = iota n for i < n do
                  let width = i64.max 0 (widths[i] - r % 2)
                  in loop a for j < (r + i) % 3 do
                       a with [i:i + width] = map (+ j) (iota width)))
