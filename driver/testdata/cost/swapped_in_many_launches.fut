-- Work that is never done makes the trips seem long, so one workgroup takes only a few in each launch.

def main (n: i64) =
  let dear () = i64.sum (loop xs = replicate n 1 for j < n do xs with [1] = xs[j] + j)
  let (a, _) =
    loop (a, b) = (replicate n 1i64, replicate n 2i64) for i < n do
      let new = loop x = i for _trip < i % 7 / opaque 9 do (x + dear ()) / 2
      in (b, a with [1] = new)
  in a
