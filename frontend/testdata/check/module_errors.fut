module type counter = { type t val zero : t val next : t -> t }

module a : counter = { type t = i32 def zero = 0i32 def next (x: t) = x + 1 }
module b : counter = a
def opaque_type : i32 = a.zero
--                      ^ error: has type `a.t`
def generative = a.next b.zero
--                      ^ error: has type `b.t`, but `a.t`

module lacking : counter = { type t = i32 def zero = 0i32 def nxet (x: t) = x }
--     ^ error: (?s)lacks the value `next`.*did you mean `nxet`
module wrong : counter = { type t = i32 def zero = true def next (x: t) = x }
--                                          ^ error: requires `i32`

-- A module that does not match still has its module type.
def still_checked : i32 = wrong.zero
--                        ^ error: has type `wrong.t`

module lifted : { type t } = { type~ t = []i32 }
--     ^ error: a lifted type cannot pass
module arity : { type t 'a } = { type t = i32 }
--     ^ error: their parameters differ
module unwitnessed : { type t [n] } = { type t [n] = [n + 1]i32 }
--     ^ error: must by itself be the size
module manifest : counter with t = bool = { type t = i32 def zero = true def next (x: bool) = x }
--     ^ error: requires `type t = bool`
module general : { val f 'x 'y : x -> y -> x } = { def f 'x (p: x) (_: x) = p }
--                                                     ^ error: requires `x -> y -> x`
module functional : { val f '^x : x -> x } = { def f 'x (p: x) = p }
--                                                 ^ error: may hold a function
module greedy : { val f : [1]i32 -> i32 } = { def f (xs: *[1]i32) = xs[0] }
--                                                ^ error: consumes its argument

module wrap (C: counter) = { def two = C.next (C.next C.zero) }
def unapplied = wrap.two
--              ^ error: parametric module
module applied = a a
--               ^ error: not parametric
module argument = wrap { def zero = 0i32 }
--                     ^ error: lacks the type `t`
def not_a_value = a
--                ^ error: is a module, not a value
module secret = { local def key = 1i32 }
def leaked = secret.key
--                  ^ error: has no name `key`
module inner = { entry run = 0i32 }
--                     ^ error: inside modules

module type anonymous = { val f : []i32 -> i32 }
--                                ^ error: anonymous sizes
module type known = counter with t = i32 with t = i64
--                                            ^ error: not abstract
module type parameters = counter with t 'x = x
--                                    ^ error: other parameters

-- After a failed open, a name may be missing for that reason alone.
open nowhere
--   ^ error: unknown module `nowhere`
def quiet = something_from_nowhere

type~ any_length = []i32
module type ragged = {type t val rows : [2]t} with t = any_length
--                                                     ^ error: hides sizes

module type holder = {type t}
module rows_of (H: holder) = {type rows = [2]H.t}
module ragged_rows (H: holder with t = []i32) = rows_of H
--                                                      ^ error: its module type requires `type t`
