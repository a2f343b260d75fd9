-- Two types or sizes of one name never read alike in a message.

module type holder = { type t val x : t }
module outer (a: holder) = {
 module earlier = a
 module inner (a: holder) = {
  module value : { val x : a.t } = earlier
--       ^ error: has type `a.t`, but the module type requires `a.t′`
  module manifest : { type t = a.t } = earlier
--       ^ error: has `type t = a.t`, but its module type requires `type t = a.t′`
  def expression : a.t = earlier.x
--                       ^ error: has type `a.t`, but `a.t′` is expected
}}

def n = 3i64
module type table = { val xs : [n]i32 }
module sized = {
  def n = 4i64
  module longer : table = { def xs = replicate n 0i32 }
--                              ^ error: has type `\[n\]i32`, but the module type requires `\[n′\]i32`
}

module lifted : { val id '^a : a -> a } = { def id 'a (x: a) = x }
--                                              ^ error: has type `a -> a`, but the module type requires `\^a -> \^a`
