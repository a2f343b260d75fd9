-- The copies that zip makes of a loop's state are not made.
-- grows: traffic n

def main (n: i64) =
  loop pairs = zip (iota n) (replicate n 2i64) for i < n do
    let (keys, values) = unzip pairs
    in zip (keys with [i] = (zip keys values)[n - 1 - i].1) values
