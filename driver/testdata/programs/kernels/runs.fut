-- A CPU loops over runs of points, and may take several at once in the lanes of vectors.
-- The sizes leave rows shorter than a vector, rows in pieces, and vectors part empty.
--
-- ==
-- entry: uneven
-- input { 1i64 1i64 } output { true }
-- input { 37i64 3i64 } output { true }
-- input { 3i64 77i64 } output { true }
-- compiled input { 700i64 13i64 } output { true }

-- ==
-- entry: checked
-- input { 50i64 50i64 } output { 2000 }
-- input { 50i64 43i64 } error: 43.*43

-- ==
-- entry: summed
-- input { 300i64 } output { 14167 }

-- ==
-- entry: angles
-- input { [0f32, 1e-30, 0.5, 1e10, -0.5, 3e7, 1e-3, 2, 0.25] }
-- output { [0f32, 1e-30, 0.47942554, -0.48750603, -0.47942554, 0.9641303, 1e-3, 0.90929743, 0.24740396] }

-- ==
-- entry: high_products
-- input { [0u64, 1, 4294967296, 18446744073709551615, 9223372036854775808, 12345678901234567890, 4294967295, 3, 81985529216486895] }
-- output { [0u64, 0, 1, 18446744073709551614, 4611686018427387904, 8262476398185226452, 0, 0, 364380129851052] }

-- ==
-- entry: shared_waves
-- input { 21i64 35i64 } auto output

-- The steps of the Collatz sequence, counted by their last two bits in a private array.
def steps (start: i32) : i32 =
  let (_, counts) =
    loop (x, counts) = (start, replicate 4 0i32) while x > 1 do
      (if x & 1 == 0 then x >> 1 else 3 * x + 1, counts with [x & 3] = counts[x & 3] + 1)
  in counts[0] + counts[1] + counts[2] + counts[3]

entry uneven (rows: i64) (width: i64) : bool =
  let got = opaque (tabulate_2d rows width (\i j -> steps (i32.i64 (i * 5 + j))))
  in loop same = true for k < rows * width do
       same && got[k / width, k % width] == steps (i32.i64 (k / width * 5 + k % width))

entry checked (n: i64) (size: i64) : i32 =
  let table = opaque (tabulate size i32.i64)
  in i32.sum (opaque (tabulate n (\i -> steps (i32.i64 i) + (if i <= 43 then table[i] else 2))))

entry summed (n: i64) : i32 = i32.sum (tabulate n (\i -> steps (i32.i64 i + 1)))

entry angles (xs: []f32) = map f32.sin xs

entry high_products (xs: []u64) = map (\x -> u64.mul_hi x x) xs

-- The sine is the same for all points of a tile, and the cosine for those of one row.
entry shared_waves (n: i64) (terms: i64) =
  tabulate_2d n n (\i j -> f32.sum (tabulate terms (\t -> (2 + f32.sin (f32.i64 t)) * (2 + f32.cos (f32.i64 (i * t))) * f32.i64 (j + t))))
