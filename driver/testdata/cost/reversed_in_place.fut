-- A loop of the host updates a cell and reverses the array.

def main (n: i64) =
  let xs = loop xs = copy (opaque (iota n)) for k < n do if xs[0] % 3 == 0 then reverse xs else reverse (xs with [k] = k * k)
  in xs[0]
