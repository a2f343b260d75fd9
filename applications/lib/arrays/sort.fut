-- | Parallel sorts.

-- | A stable sort by the lowest bits of a key.
def radix_sort [n] 't (bits: i32) (get_bit: i32 -> t -> i32) (xs: [n]t) : [n]t =
  loop xs for bit < bits do
    let (zeros, ones) = partition (\x -> get_bit bit x == 0) xs
    in sized n (zeros ++ ones)

-- | A bitonic sort.
def sort [n] 't (less: t -> t -> bool) (xs: [n]t) : [n]t =
  let exchange partner (xs: [n]t) =
    tabulate n (\i ->
                  let j = partner i
                  in if j < n && less xs[i64.max i j] xs[i64.min i j] then xs[j] else xs[i])
  in loop xs for level < i64.i32 (64 - i64.clz (i64.max 0 (n - 1))) do
       loop xs = exchange (^ ((2 << level) - 1)) xs for step < level do
         exchange (^ (1 << (level - step - 1))) xs
