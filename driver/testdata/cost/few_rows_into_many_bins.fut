-- No atomic applies this operator, and still a histogram touches only the bins that it names.

def later (x: [2]i64) (y: [2]i64) = if x[0] > y[0] || x[0] == y[0] && x[1] > y[1] then x else y

def main (n: i64) =
  loop bins = replicate n [0, 0] for i < n do
    reduce_by_index bins later [0, 0] [i, i / 3] [[i, 1], [2, i]]
