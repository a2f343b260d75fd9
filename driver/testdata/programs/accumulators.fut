-- Accumulators, each compared with a plain loop that makes the same writes.
-- ==
-- entry: repeated_writes invariant_write in_a_map small_in_a_map narrow wide locked rows odd_rows overwrite with_reduction failing_operator
-- input { 0i64 } output { true }
-- input { 700i64 } output { true }

-- ==
-- entry: checked
-- input { [1i64, 0] } output { [1, 1] }
-- input { [1i64, 2] } error: Index \[2\] out of bounds

type~ acc 't = intrinsics.acc t

def write [k] 'a (acc: *acc ([k]a)) (i: i64) (v: a) : *acc ([k]a) = intrinsics.acc_write acc i v

def same [k] (xs: [k]i64) (ys: [k]i64) : bool = and (map2 (==) xs ys)

-- Point `i` makes `count i` writes, in a loop whose length varies.
def gather [k] 'a (dest: *[k]a) op (ne: a) (n: i64) (count: i64 -> i64) (place: i64 -> i64 -> i64) (value: i64 -> a) : *[k]a =
  let point (acc: *acc ([k]a)) i = loop acc for j < count i do if j == 1 then acc else write acc (place i j) (value (i + j))
  in intrinsics.hist_stream dest op ne point (iota n)

def agrees 'a (equal: a -> a -> bool) op (ne: a) (k: i64) (n: i64) (value: i64 -> a) : bool =
  let count i = i % 5
  let place i j = (i * 7 + j) % (k + 2) - 1
  let expected =
    loop bins = replicate k ne for i < n do
      loop bins for j < count i do
        let at = place i j
        in if j == 1 || at < 0 || at >= k then bins else bins with [at] = copy (op bins[at] (value (i + j)))
  in and (map2 equal expected (gather (replicate k ne) op ne n count place value))

entry repeated_writes (n: i64) =
  let twice (acc: *acc ([3]i32)) i = write (write acc (i % 3) 1) (i % 3) 1
  in i64.i32 (i32.sum (intrinsics.hist_stream [0, 0, 0] (+) 0 twice (iota n))) == 2 * n

entry invariant_write (n: i64) =
  let fixed (acc: *acc ([1]i64)) _ = loop acc for _j < 3 do write acc 0 1
  in (intrinsics.hist_stream [5] (+) 0 fixed (iota n))[0] == 5 + 3 * n

entry in_a_map (n: i64) =
  let row r = gather (replicate (n / 10) r) (+) 0 n (const 3) (\i j -> i / 10 + j * n) (const r)
  in and (tabulate 3 (\r -> all (== 11 * r) (row r)))

entry small_in_a_map (n: i64) =
  all (\r -> same (gather [r, r] (+) 0 4 (const 3) (\i _ -> i % 2) id) [r + 8, r + 12]) (iota n)

entry narrow (n: i64) = agrees (==) (+) 0u8 9 n u8.i64

entry wide (n: i64) = agrees (==) (+) 0f64 9 n f64.i64

entry locked (n: i64) =
  let greater (a: i32, i: i64) (b, j) = if a > b || a == b && i < j then (a, i) else (b, j)
  in agrees (==) greater (-1, 0) 9 n (\i -> (i32.i64 (i * i % 17), i))

entry rows (n: i64) = agrees same (map2 (+)) (replicate 20 0) 9 n (\i -> tabulate 20 (+ i))

entry odd_rows (n: i64) =
  let by_first (a: [2]i64) (b: [2]i64) = if a[0] > b[0] then a else b
  in agrees same by_first [-1, 0] 3 (n / 20) (\i -> [i, i * i])

entry overwrite (n: i64) =
  let pair (acc: *acc ([2 * n][2]i64)) i = write (write acc (2 * i) [i, 0]) (2 * i + 1) [i, 1]
  in and (map2 same (intrinsics.scatter_stream (replicate (2 * n) [0, 0]) pair (iota n)) (tabulate (2 * n) (\i -> [i / 2, i % 2])))

entry with_reduction (n: i64) =
  let total (acc: *acc ([2]i64)) i = write acc (i % 2) (i64.sum (scan (+) 0 (replicate n i)))
  let triangle = n * (n + 1) / 2
  in same (intrinsics.hist_stream [0, 0] (+) 0 total (iota 4)) [2 * triangle, 4 * triangle]

entry failing_operator (n: i64) = agrees (==) (\a b -> a * b % i32.i64 (n + 1)) 1 9 n (\i -> i32.i64 i + 1)

entry checked (is: []i64) =
  intrinsics.hist_stream [0, 0] (+) 0 (\(acc: *acc ([2]i32)) i -> write (write acc i 1) is[i] 0) is
