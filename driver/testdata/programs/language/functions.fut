-- Closures, polymorphism, modules, constants and recursion.

def twice 'a (f: a -> a) = f >-> f

#[noinline]
def apply_all 'a 'b [n] (f: a -> b) (xs: [n]a) : [n]b = map f xs

-- ==
-- entry: captures
-- input { [1, 2] 10 } output { [21, 22] [[1, 2], [2, 4]] }
entry captures (xs: []i32) (k: i32) =
  (apply_all (twice (+ k)) xs, apply_all (\x -> map (* x) xs) xs)

def repeat 'a (f: a -> a) (n: i32) (x: a) : a = if n == 0 then x else repeat f (n - 1) (f x)

-- ==
-- entry: recursion
-- input { 3 2 } output { 8 [6, 7] }
entry recursion n (k: i32) = (repeat (* k) n 1, repeat (map (+ k)) n [0, 1])

def evens [n] (xs: [n]i32) : []i32 =
  if n == 0 then [] else if xs[0] % 2 == 0 then [xs[0]] ++ evens xs[1:] else evens xs[1:]

-- ==
-- entry: shrinking
-- input { [1, 2, 3, 4] } output { [2, 4] }
entry shrinking (xs: []i32) = evens xs

def squares = tabulate 4 (\i -> i * i)

def large = filter (> 1) squares

def lookup = let table = map (+ 1) squares in \(i: i64) -> table[i]

-- ==
-- entry: constants
-- input { 2i64 } output { 5i64 [6i64, 11i64] }
entry constants i = (lookup i, map2 (+) large (rep i))

module type monoid = {
  type t
  val zero : t
  val add : t -> t -> t
}

module pairs (M: monoid) : monoid with t = (M.t, M.t) = {
  type t = (M.t, M.t)
  def zero = (M.zero, M.zero)
  def add (a, b) (c, d) = (M.add a c, M.add b d)
}

module sums = pairs {
  type t = i32
  def zero = 0i32
  def add = (i32.+)
}

-- ==
-- entry: modules
-- input { [1, 2] [3, 4] } output { 3 7 }
entry modules xs ys = reduce sums.add sums.zero (zip xs ys)

-- ==
-- entry: point_free
-- input { [1, 2] } output { [3, 5] }
entry point_free = map (\(x: i32) -> 2 * x + 1)
