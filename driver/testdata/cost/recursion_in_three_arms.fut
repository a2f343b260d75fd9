-- Recursion on scalars, with one or two calls in each arm of a match, and work after them.
def walk (n: i64) (k: i64) : i64 =
  if n <= 1 then k
  else match k % 3
       case 0 -> 1 + walk (n / 2) (k / 3 + n)
       case 1 -> 2 * walk (n / 3) (k + 1)
       case _ -> walk (n / 2) (k * 7) - walk (n / 16) k
def main (n: i64) = tabulate n (walk n)
