def differ [n] [m] (a: [n]i32) (b: [m]i32) = zip a b
--                                                 ^ error: sizes `m` and `n` do not match
def no_arithmetic (n: i64) : [n + 1]i64 = iota (1 + n)
--                                        ^ error: `1 \+ n` and `n \+ 1`
def filtered [n] (xs: [n]i32) : [n]i32 = filter (> 0) xs
--                                       ^ error: unknown size in the result of this call
def ragged = [[1], [2, 3]]
--                 ^ error: this element
def irregular (ns: []i64) = map iota ns
--                              ^ error: differ from call to call
def too_late xs (n: i64) = zip xs (iota n)
--                                 ^ error: not in scope
def unused [n] (x: i32) = x
--          ^ error: unused
def unreadable (xs: []i32) = let [n] (_: [n + 1]i32) = xs ++ [1] in n
--                                ^ error: cannot be bound
def undecided = length ???
--              ^ error: ambiguous
def early (xs: []i32) = let rows = [] in rows ++ [filter (> 0) xs]
--                                 ^ error: causality
def composed = filter (> 0i32) >-> length
--             ^ error: existential size
def part_of_parameter (n: i64, _: i64) (xs: [n]i32) = xs
--                                      ^ error: only part of a parameter
def unknown_parameter (ys: []i32) = zip ys (filter (> 0) [1i32])
--                     ^ error: unknown size
def row (rows: *[][2]i32) = rows with [0] = [1, 2, 3]
--                                          ^ error: `3` and `2`
def shrinking [n] (xs: [n]i32) = loop (a, b) = (xs, xs) for _i < 2 do (a, tail (map2 (+) a b))
--                                                                    ^ error: body of this loop
def consuming (xs: *[]i32) = xs with [0] = 1
def passed (rows: [][]i32) = map consuming rows
--                               ^ error: consumes its argument
def wants_fresh (f: () -> *[1]i32) = f ()
def gives_alias (xs: [1]i32) = wants_fresh (\() -> xs)
--                                          ^ error: must be fresh
def both [n] = (iota n, filter (> 0) (iota n))
--  ^ error: size-polymorphic

type hides = []i32
--   ^ error: declare it with `type~`
type~ holds = i32 -> i32
--    ^ error: declare it with `type\^`
type idle [n] = i32
--         ^ error: unused
type~ witnessless = ?[n].bool
--                    ^ error: not the size of any array
type~ lifted = []i32
type~ nested = [2]lifted
--                ^ error: cannot be an array element

entry poly x = x
--    ^ error: cannot be polymorphic
entry higher (f: i32 -> i32) = f 0
--    ^ error: cannot be higher-order
entry chosen [n] : [n]i32 = rep 0
--    ^ error: size-polymorphic in its result
entry derived [n] (xs: [n + 1]i32) = xs
--    ^ error: cannot be read from an input
entry primed' = 0i32
--    ^ warning: apostrophe

-- A size that depends on an earlier argument must stay inside one call.
type^ windowed = (width: i64) -> [width]i32 -> [width]i32
def slide (f: windowed) = length (f 1 [1])
def used_as_array = slide (\_ xs -> reverse xs)
--                         ^ error: name the parameter that decides the size
def put_in_array = slide (\_ xs -> let _ = [xs] in xs)
--                                         ^ error: the same for all calls
def put_in_array_locally = let f _ xs = let _ = [xs] in xs in slide f
--                                                                  ^ error: the same for all calls
def unlifted = slide (\_ -> copy)
--                          ^ error: the same for all calls
def turn (f: (rows: i64) -> (cols: i64) -> [rows][cols]i32 -> [cols][rows]i32) = f 1 1 [[1]]
def not_turned = turn (\_ _ xss -> xss)
--                     ^ error: do not match
def collect 'a (f: (width: i64) -> [width]i64 -> a) = [f 1 (iota 1), f 2 (iota 2)]
def ragged_results = collect (\_ xs -> xs)
--                            ^ error: differ from call to call
def count (f: (width: i64) -> [width]i32 -> i64) = f 1 [1]
def first_of '^a (x: a) (_: a) = x
def mixes_calls = count (\_ xs -> count (\_ ys -> let _ = first_of xs ys in 0))
--                       ^ error: do not match
def mixes_calls_by_closure =
  let pass = \g _ xs -> g xs
  let mix = \xs ys -> let _ = first_of xs ys in 0
  in count (pass (mix >-> pass >-> count))
--          ^ error: do not match
module unlifted_in_module : {val f : windowed} = {def f 't (_: i64) (x: t) = x}
--                                                    ^ error: the same for all calls
