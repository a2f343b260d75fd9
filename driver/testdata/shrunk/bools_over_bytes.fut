-- In a workgroup, the flags are written over the sums that they are made of.
-- ==
-- input { [1u8, 2] [1u8, 1, 1, 1] } output { [2i64, 3] }

def main (scales: []u8) (bytes: []u8) =
  let flags scale = opaque (tabulate 3 (\i -> u8.sum (map (* (scale * u8.i64 i)) bytes) % 8 == 0))
  in map (\scale -> i64.sum (map i64.bool (flags scale))) scales
