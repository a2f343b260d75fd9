-- An inner loop that only hands on an array from outside has not paid for a copy of it.

def main [n] (given: [n]i64) = tabulate 3 (\r ->
  (loop a = replicate n 1 for i < n do
     if (i + r) % 5 < 2 then loop _ = (match #some a : #some ([n]i64) | #none case #some found -> found case #none -> given) for _j < (i + r) % 3 + 1 do given
     else a)[1])
