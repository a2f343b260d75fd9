-- A dear invariant leaves a loop only under a guard, if the function is called again and again.

#[noinline]
def smooth [n] (xs: [n]i64) (trips: i64) = loop x = trips for _trip < trips do (x + i64.sum xs) / 2

def twice_used [n] (xs: [n]i64) (trips: i64) = loop x = trips for _trip < trips do (x + i64.maximum xs) / 2

def main [n] (xs: [n]i64) =
  loop total = twice_used xs 1 for i < n do total + smooth xs (i / n) + twice_used xs (i / n)
