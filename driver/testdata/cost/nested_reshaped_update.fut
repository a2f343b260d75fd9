-- A matrix stays where it is while nested loops update it as a vector.

def main (n: i64) =
  tabulate 2 (\r ->
    loop a = tabulate_2d n 3 (+) for i < n do
      loop a for k < (i + r) % 3 do unflatten (flatten a with [3 * i + k] = r))
