-- One arm passes a slice of a shared array, which no point may copy, and the other a new array.
def wander [n] (s: [n]i64) (k: i64) : i64 =
  if k < 2 || n < 2 then s[0]
  else if k % 4 != 0 then 1 + wander s[1:] (k / 2)
  else wander [k, s[0]] (k / 2) * 3
def main (table: []i64) = tabulate (length table) (wander table)
