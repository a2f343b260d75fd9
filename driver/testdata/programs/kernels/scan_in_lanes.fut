-- Scans whose operands or consumers a CPU runs in vector lanes, each against a loop.
-- ==
-- entry: filtered totals rows recurrences
-- input { 1i64 } output { true }
-- input { 300i64 } output { true }
-- compiled no_oclgrind input { 30001i64 } output { true }

def noise (i: i64) : i64 = (i * 2654435761 >> 7) & 0xffff

-- The test reads a table, and may fail, so the operands of a part are kept.
entry filtered (n: i64) =
  let table = opaque (tabulate 100 noise)
  let keeps x = table[x % 100] % 3 != 0
  let kept = filter keeps (tabulate n noise)
  let (count, same) =
    loop (count, same) = (0, true) for i < n do
      if keeps (noise i) then (count + 1, same && kept[count] == noise i) else (count, same)
  in same && count == length kept

-- The sums of runs of seven, by an operator that does not commute.
entry totals (n: i64) =
  let restart (f, x: i64) (g, y) = (f || g, if g then y else x + y)
  let (_, sums) = unzip (scan restart (false, 0) (tabulate n (\i -> (i % 7 == 0, noise i))))
  let got = scatter (replicate (n / 7) 0) (tabulate n (\i -> if i % 7 == 6 then i / 7 else -1)) sums
  in all (\k -> got[k] == (loop sum = 0 for j < 7 do sum + noise (7 * k + j))) (iota (n / 7))

-- Whole segments, which are longer than a block of operands.
entry rows (n: i64) =
  let table = opaque (tabulate 100 noise)
  let operand s i = table[noise (s + i) % 100]
  let m = 1 + n / 300
  let got = opaque (#[flattening(only_inner)] tabulate m (\s -> scan (+) 0 (tabulate 300 (operand s))))
  in all (\s -> (loop (sum, same) = (0, true) for i < 300 do (sum + operand s i, same && got[s, i] == sum + operand s i)).1) (iota m)

-- Linear recurrences on floats, which a CPU scans by runs of four. All the values are exact.
entry recurrences (n: i64) =
  let term r i = (f32.i64 (noise (r + i) % 5), f32.i64 (noise i % 3 - 1))
  let compose (a0: f32, a1: f32) (b0, b1) = (b0 + b1 * a0, a1 * b1)
  let solved = tabulate 3 (\r -> map (.0) (scan compose (0, 1) (tabulate n (term r))))
  let follows r i = solved[r, i] == (compose (if i == 0 then 0 else solved[r, i - 1], 1) (term r i)).0
  in and (flatten (tabulate_2d 3 n follows))
