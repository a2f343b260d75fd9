-- | Combinators for functions.

-- | `x |> f |> g` is `g (f x)`.
def (|>) '^a '^b (x: a) (f: a -> b) : b = f x

-- | `g <| f <| x` is `g (f x)`.
def (<|) '^a '^b (f: a -> b) (x: a) : b = f x

-- | Composition in reading order: first `f`, then `g`.
def (>->) '^a '^b '^c (f: a -> b) (g: b -> c) (x: a) : c = g (f x)

-- | Composition in mathematical order: first `f`, then `g`.
def (<-<) '^a '^b '^c (g: b -> c) (f: a -> b) (x: a) : c = g (f x)

-- | `f` with its two parameters swapped.
def flip '^a '^b '^c (f: a -> b -> c) (y: b) (x: a) : c = f x y

-- | A function of a pair, as a function of two parameters.
def curry '^a '^b '^c (f: (a, b) -> c) (x: a) (y: b) : c = f (x, y)

-- | A function of two parameters, as a function of a pair.
def uncurry '^a '^b '^c (f: a -> b -> c) (pair: (a, b)) : c = f pair.0 pair.1

-- | The function that gives `x` whatever its argument.
def const '^a '^b (x: a) (_: b) : a = x

-- | The function that gives its argument.
def id '^a (x: a) : a = x

-- | Applies `f` to `x`, `n` times over.
def iterate 'a (n: i32) (f: a -> a) (x: a) : a =
  loop state = x for _i < n do f state

-- | The first of `x`, `f x`, `f (f x)` and so on that satisfies `p`.
def iterate_until 'a (p: a -> bool) (f: a -> a) (x: a) : a =
  loop state = x while !(p state) do f state

-- | The first of `x`, `f x`, `f (f x)` and so on that fails `p`.
def iterate_while 'a (p: a -> bool) (f: a -> a) (x: a) : a =
  loop state = x while p state do f state
