-- A loop carries an optional row of a table.

type option 'a = #some a | #none

def main (n: i64) =
  let table = opaque (tabulate_2d 4 n (\r c -> (r * c + 2) % 5))
  in tabulate n (\i ->
       let best =
         loop (best: option ([n]i64)) = #none for k < 4 do
           match best
           case #some row -> if row[i] >= table[k, i] then #some row else #some table[k]
           case #none -> if table[k, i] > 1 then #some table[k] else #none
       in match best
          case #some row -> row[n - 1 - i]
          case #none -> -1)
