-- Each definition is reported on its own, and a broken one causes no further errors.

def width (x: i32) : i64 = x
--                         ^ error: `i64.i32` converts
def uses_broken = width true + nonsense
def misspelt (velocity: f32) = velocty
--                             ^ error: did you mean `velocity`
def member = f32.sqtr 2
--               ^ error: (?s)module `f32` has no name `sqtr`.*did you mean `sqrt`
def field (p: {mass: f32}) = p.mas
--                             ^ error: did you mean `mass`
def missing_argument : i32 = i32.max 1
--                           ^ error: is an argument missing
def extra_argument = i32.abs 1 2
--                             ^ error: takes 1 argument, but is given 2
def spaced (xs: []i32) = xs [0]
--                       ^ error: leave no space
def flat (xs: []i32) = xs[0, 1]
--                     ^ error: cannot be indexed in 2 dimensions
def branches c = if c then 1i32 else false
--                                   ^ error: `else` branch has type `bool`
def shift (x: f32) = x << 2
--                   ^ error: `<integer>` is expected
def circular f = f f
--                 ^ error: contain itself
def partial_record r = r.x
--                 ^ error: only part of the record
def partial_sum = #lonely
--                ^ error: only part of the sum
def any_equality a b = a == b
--               ^ error: ambiguous
def abstract_equality 't (a: t) = a == a
--                                ^ error: cannot be compared
def function_array = [i32.abs]
--                   ^ error: cannot be an array element
def function_branch c = if c then i32.abs else i32.neg
--                      ^ error: cannot be the result of a branch
def function_loop = loop f = i32.abs for _i < 2 do f
--                           ^ error: cannot be the parameter of a loop
def unlifted '^t (x: t) = replicate 2 x
--                                    ^ error: may be a function
def monomorphic_local = let keep x = x in (keep 1i32, keep true)
--                                                         ^ error: has type `bool`
def escaping x = let pick 't (y: t) = [y, x] in 0
--                                        ^ error: outside of its scope
def twice (a, a) = a
--            ^ error: bound twice
def repeated = {a = 1, a = 2}
--                     ^ error: given twice
def hidden _x = _x
--              ^ error: underscore
def too_high : i8 = 128
--                  ^ error: out of bounds
def too_low : u32 = -1
--                  ^ error: out of bounds
def too_wide : f32 = 1e39
--                   ^ error: out of bounds
def no_start = loop _ for _i < 2 do 0
--                  ^ error: names no variable
def twice = 0
--  ^ error: duplicate definition

def curried (n: i32) : i32 -> i32 = \x -> curried (n - 1) x
--  ^ error: result cannot be or hold a function
def changing (f: i32 -> i32) (n: i32) : i32 = changing (\x -> f (f x)) n
--                                                      ^ error: unchanged
def unsaturated (f: i32 -> i32) (n: i32) : i32 = n |> unsaturated f
--                                                    ^ error: all its 2 arguments
def length (xs: []i32) : bool = length xs + 1
--                              ^ error: is expected
--                              ^ warning: recursive use

def tuned_float (x: f32) = x * (#[param(gain)] 2)
--                              ^ warning: is ignored here.*`f32`
