-- An arm consumes the loop's state under its flat shape, so it cannot also overwrite the matrix.
-- ==
-- input { 7i64 [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]] } output { [[2.0, 0.0, 6.0], [8.0, 0.0, 12.0]] }

def set [n] [m] (a: *[n][m]f64) (at: i64) : *[n][m]f64 = unflatten (flatten a with [at] = 1)

def main [n] [m] (trips: i64) (start: [n][m]f64) =
  let f (a: [n][m]f64) =
    let a =
      loop a = copy a for i < trips do
        let a = set a 1
        in if i % 2 == 0 then (if i % 3 != 0 then set a 4 else a) else a
    in f64.sum (map (\x -> x * x) (flatten a))
  in vjp f start 1
