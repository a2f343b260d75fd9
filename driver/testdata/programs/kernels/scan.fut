-- Scans of m segments of n elements. Each entry counts the elements that are
-- not their predecessor combined with their own operand. The shapes reach tiles
-- of many segments, of one, and of a part of one.
-- ==
-- entry: sums ordered mixed
-- input { 0i64 5i64 } output { 0i64 }
-- input { 3i64 0i64 } output { 0i64 }
-- input { 1i64 1i64 } output { 0i64 }
-- no_oclgrind input { 5000i64 1i64 } output { 0i64 }
-- input { 330i64 13i64 } output { 0i64 }
-- no_oclgrind input { 40i64 257i64 } output { 0i64 }
-- no_oclgrind input { 2i64 3840i64 } output { 0i64 }
-- input { 2i64 4065i64 } output { 0i64 }
-- no_oclgrind input { 3i64 9000i64 } output { 0i64 }

-- One segment, against a loop. The longest has more tiles than a small group
-- looks back over at once.
-- ==
-- entry: plain
-- input { 0i64 } output { true }
-- input { 1i64 } output { true }
-- input { 255i64 } output { true }
-- input { 4064i64 } output { true }
-- compiled input { 140001i64 } output { true }

-- Two early elements take so long that the owners of later tiles give up waiting, and
-- work out those tiles themselves.
-- ==
-- entry: stalled
-- input { 9000i64 3i64 } output { 0i64 }
-- compiled input { 20000i64 500000i64 } output { 0i64 }

def noise (s: i64) (i: i64) : u32 =
  let x = u32.i64 (s * 7919 + i + 1) * 2654435761
  in x ^ (x >> 15)

def mismatches 'a (same: a -> a -> bool) (op: a -> a -> a) (ne: a) (m: i64) (n: i64) (f: i64 -> i64 -> a) : i64 =
  let got = opaque (#[flattening(only_inner)] tabulate m (\s -> scan op ne (tabulate n (f s))))
  let wrong s i = !same got[s, i] (op (if i == 0 then ne else got[s, i - 1]) (f s i))
  in i64.sum (tabulate (m * n) (\k -> i64.bool (wrong (k / n) (k % n))))

-- Composition of the functions a*x + b, which does not commute.
def compose (a: u32, b: u32) (c: u32, d: u32) = (a * c, b * c + d)

def affine s i = (noise s i | 1, noise i s)

entry sums m n = mismatches (==) (+) 0 m n noise

entry ordered m n = mismatches (==) compose (1, 0) m n affine

-- A sum that restarts at flags, beside operands of other widths.
entry mixed m n =
  let op (f, x: i64, a: u8, p: f32) (g, y, b, q) = (f || g, if g then y else x + y, a + b, f32.max p q)
  let element s i = (noise s i % 5000 == 0, i64.u32 (noise i s), u8.u32 (noise s i), f32.u32 (noise s i))
  in mismatches (==) op (false, 0, 0, f32.lowest) m n element

entry stalled n (delay: i64) =
  let slow i = loop x = noise 0 i for _k < (if i == 0 || i == 8000 then delay else 1) do x * x + 1
  let (operands, got) = let xs = tabulate n (\i -> (slow i | 1, noise i 0)) in (xs, scan compose (1, 0) xs)
  in i64.sum (tabulate n (\i -> i64.bool (got[i] != compose (if i == 0 then (1, 0) else got[i - 1]) operands[i])))

entry plain n =
  let operands = tabulate n (affine 0)
  let weighted = map3 (\(_, b) (a, _) i -> (b + a) * noise 1 i) (scan compose (1, 0) operands) operands (iota n)
  let (_, expected) =
    loop (running, total) = ((1, 0), 0) for i < n do
      let running = compose running (affine 0 i)
      in (running, total + (running.1 + (affine 0 i).0) * noise 1 i)
  in u32.sum weighted == expected
