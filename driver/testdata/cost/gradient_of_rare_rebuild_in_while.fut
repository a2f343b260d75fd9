-- In the derivative, one arm of a branch passes on under another name the array that the other updates.

def main [n] [m] (_: [n]i64) (_: [m]i64) =
  let f (xs: [m]f64) =
    let table = opaque (tabulate 4 (\_ -> xs))
    in f64.sum (tabulate n (\i ->
         let part = flatten table[1:, 1:]
         let k = length part
         let row = part :> [k]f64
         let dear () =
           let rows = loop (rows: *[3][k]f64) = tabulate 3 (\_ -> row) for round < m do
                        if round == 1 then tabulate 3 (\_ -> row) else rows with [1, 1] = 1
           in rows[1, 1]
         in (loop (x, more) = (1f64, i == 1) while more do ((x + dear ()) / 2, opaque false)).0))
  in vjp f (opaque (replicate m 1f64)) 1
