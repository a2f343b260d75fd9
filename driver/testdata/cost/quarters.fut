-- A loop narrows a matrix to one of its quarters, transposed.

def main (n: i64) =
  let grid = opaque (tabulate_2d n n (\r c -> (r + 3 * c) % 7))
  in tabulate (n * n) (\i ->
       let part =
         loop (part: [][]i64) = grid for k < 2 do
           let (h, w) = (length part / 2, length part[0] / 2)
           in if (i >> k) % 2 == 0 then transpose part[h:, w:] else part[h:, :w + 1]
       in part[0, 0])
