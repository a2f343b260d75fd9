-- The cells of a window are reduced, and concatenated, through a flat view.

def main (n: i64) =
  let grid = opaque (tabulate_2d n n (\r c -> (r + 3 * c) % 7))
  let h = n / 2
  in tabulate 2 (\i ->
       let cells = flatten (transpose (grid[i:i + h, 1:1 + h] :> [h][h]i64))
       in cells ++ [i64.minimum cells])
