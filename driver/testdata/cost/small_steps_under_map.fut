-- A few runs each mark some cells of a long array in every trip.
-- grows: launches 1 preferring nothing
-- grows: traffic n

def main (n: i64) =
  let cells = opaque 3
  in #[flattening(only_inner)]
     tabulate 2 (\run -> loop marks = replicate n run for t < n do scatter marks (tabulate cells (* t)) (replicate cells marks[t]))
