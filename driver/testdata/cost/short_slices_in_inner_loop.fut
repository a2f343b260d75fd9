-- An inner loop writes slices of one or two elements into arrays of skewed sizes.

def main (n: i64) =
  tabulate n (\r ->
    let size = if r == 1 then n else 2
    in i64.sum (loop a = iota size for i < size do
                  loop a for j < (r + i) % 3 do
                    let width = i64.min 2 (size - i)
                    in a with [i:i + width] = map (+ j) (iota width)))
