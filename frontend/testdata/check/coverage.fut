-- Matches and patterns that miss a value, and some that do not.

type shape = #dot | #line bool | #box bool bool
type maybe 't = #none | #some t

def constructors (s: shape) = match s case #dot -> 0i32
--                            ^ error: no case for `#box _ _` or `#line _`
def nested (m: maybe shape) =
  match m
--^ error: no case for `#some \(#line false\)`\n
  case #none -> 0i32
  case #some (#line true) -> 1
  case #some #dot -> 2
  case #some (#box _ _) -> 3
def pairs (a: bool) (b: bool) = match (a, b) case (true, _) -> 0i32 case (_, true) -> 1
--                              ^ error: `\(false, false\)`
def records (r: {on: bool, n: i32}) = match r case {on = true, n} -> n
--                                    ^ error: `\{n = _, on = false\}`
def numbers (x: u8) = match x case 0 -> true case 1 -> false
--                    ^ error: no case for `_`
def many (x: #a | #b | #c | #d | #e | #f | #g) = match x case #a -> true
--                                               ^ error: `#b`, `#c`, `#d`, `#e` or others

def in_let (m: maybe i32) = let #some x = m in x
--                              ^ error: misses `#none`
def in_parameter (true: bool) = 0i32
--                ^ error: misses `false`
def in_lambda (xs: []i32) = map (\0 -> true) xs
--                                ^ error: must match every value
def in_loop (ms: [](maybe i32)) = loop n = 0 for #some x in ms do n + x
--                                               ^ error: misses `#none`

def crossed (a: bool) (b: bool) = match (a, b) case (true, _) -> 0i32 case (_, true) -> 1 case (false, false) -> 2
def only_constructor (w: #wrap i32) = let #wrap x = w in x
def catch_all (x: f32) = match x case -1.5 -> true case _ -> false
