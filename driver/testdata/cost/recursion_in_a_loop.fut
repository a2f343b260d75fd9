-- Backtracking: the recursive call is in a loop.
def queens (n: i32) (row: i32) (taken: u32) (left: u32) (right: u32) : i64 =
  if row == n then 1
  else loop found = 0 for column < n do
         let bit = 1u32 << u32.i32 column
         in if (taken | left | right) & bit != 0 then found
            else found + queens n (row + 1) (taken | bit) ((left | bit) << 1) ((right | bit) >> 1)
def main (n: i64) = tabulate n (\i -> queens (i32.i64 (i % 6)) 0 0 0 0)
