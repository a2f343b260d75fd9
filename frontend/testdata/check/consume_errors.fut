-- Each definition would let an in-place update be seen.

def eat (xs: *[]i32) : i32 = xs[0]
def view (xs: []i32) : []i32 = xs
def twice 't (x: t) = (x, x)
def table = [[1i32, 2], [3, 4]]

def same_name (a: *[]i32) = let b = a with [0] = 1 in (b, a)
--                                                        ^ error: `a` is used after it was consumed
def through_slice (a: *[]i32) = let s = a[1:] let n = eat a in n + s[0]
--                                                                 ^ error: `a` is consumed here, and the two may share
def through_call (a: *[]i32) = let v = view a let n = eat v in n + a[0]
--                                                                 ^ error: `v` is consumed here
def through_branch c (a: *[]i32) (b: *[]i32) = let n = eat (if c then a else b) in n + b[0]
--                                                                                     ^ error: used after
def in_one_branch c (a: *[]i32) = let n = if c then eat a else 0 in n + a[0]
--                                                                      ^ error: used after
def through_closure (a: *[]i32) = let at (i: i64) = a[i] let n = eat a in n + at 0
--                                                                            ^ error: `at` is used after
def through_sum (a: *[2]i32) =
  let s : #full ([2]i32) | #empty = #full a
  let n = eat a
  in match s case #full b -> n + b[0] case #empty -> n
--         ^ error: used after
def twin_results (a: []i32) = let (p, q) = twice (copy a) let n = eat p in n + q[0]
--                                                                             ^ error: used after
def pending_operand (a: *[]i32) = (a, eat a)
--                                 ^ error: still needed
def pending_argument (a: *[]i64) = scatter a [0] a[:1]
--                                               ^ error: still needed
def consumed_twice (f: *[]i32 -> *[]i32 -> i32) (a: *[]i32) = f a a
--                                                                ^ error: still needed
def parts_overlap (f: *([]i32, []i32) -> i32) (a: *[]i32) = f (a, a)
--                                                            ^ error: parts may share memory
def row_into_itself (m: *[][]i32) = m with [0] = m[1]
--                                               ^ error: written into in place

def borrowed (a: []i32) = eat a
--                            ^ error: parameter with no `\*`
def borrowed_view (a: []i32) = eat (view a)[1:]
--                                 ^ error: share memory with `a`
def constant () = eat table[0]
--                    ^ error: top-level constant
def in_function (a: *[]i32) = map (\i -> i + eat a) [1, 2]
--                                               ^ error: outside the enclosing function
def in_loop (a: *[]i32) = loop n = 0 for _i < 2 do n + eat a
--                                                         ^ error: outside the enclosing loop
def in_size (a: *[]i32) (b: [i64.i32 (eat a)]bool) = b
--                                        ^ error: outside the enclosing size
def partial (a: *[]i32) = let put = scatter a [0] in put [1]
--                                  ^ error: could be called many times

def returns_borrowed (a: []i32) : *[]i32 = a[1:]
--                                         ^ error: share memory with `a`
def returns_twins (a: *[]i32) : (*[]i32, []i32) = (a, a)
--                                                ^ error: another part
def returns_constant (i: i64) = table[i]
--                              ^ error: top-level constant `table`
def starred_constant : *[]i32 = [1]
--  ^ error: cannot have a type with `\*`
def needs_fresh (make: i64 -> *[2]i32) = make 0 with [0] = 1
def breaks_promise (a: [2]i32) = needs_fresh (\_ -> a)
--                                            ^ error: `i64 -> \*\[2\]i32` is

def loop_reads_initial (a: *[]i32) = loop b = a for i < 2 do b with [i] = a[0]
--                                                                        ^ error: consumed it as its initial value
def loop_walks_initial (a: *[]i32) = loop b = a for x in a do b with [0] = x
--                                                       ^ error: still needed
def loop_annotated (a: *[]i32) = loop b: []i32 = a for i < 2 do b with [i] = 0
--                                                              ^ error: no `\*`
def loop_swaps_in_borrowed [n] (a: *[n]i32) (b: [n]i32) =
  loop (p, q) = (a, b) for i < 2 do (q, p with [i] = 0)
--              ^ error: share memory with `b`
def loop_takes_outsider [n] (a: *[n]i32) (b: [n]i32) =
  loop p = a for _i < 2 do let _ = eat p in b
--                                          ^ error: the loop does not own
def loop_doubles [n] (a: *[n]i32) (b: [n]i32) =
  loop (p, _) = (a, b) for i < 2 do let r = p with [i] = 0 in (r, r)
--                                                            ^ error: another loop parameter
def loop_result [n] (a: *[n]i32) (b: [n]i32) =
  let (p, _) = loop (p, q) = (a, b) for _i < 2 do (q, p)
  in eat p
--       ^ error: share memory with `b`
def loop_result_pending [n] (a: *[n]i32) = (loop p = a for _i < 2 do p, eat a)
--                                          ^ error: still needed

-- A star on a loop's parameter consumes the initial value.
def star_kept (a: []i32) = loop (b: *[]i32) = a for _i < 2 do b
--                                            ^ error: no `\*`
def star_replaced (a: []i32) = loop (b: *[]i32) = a while b[0] > 0 do map (+ 1) b
--                                                ^ error: no `\*`
def star_nested (a: []i32) = loop (n, (_, b: *[]i32)) = (0, (1, a)) for x in a do (n, (x, b))
--                                                      ^ error: no `\*`
def star_in_part (a: []i32) = loop (p: ([]i32, *[]i32)) = (a, copy a) for _i < 2 do p
--                                                        ^ error: no `\*`
def star_swapped [n] (a: [n]i32) (b: *[n]i32) = loop (p: *[n]i32, q: *[n]i32) = (a, b) for _i < 2 do (q, p)
--                                                                              ^ error: no `\*`
def star_outside (a: *[]i32) = map (\k -> loop (b: *[]i32) = a for _i < k do b) [1, 2]
--                                                           ^ error: outside the enclosing function
def star_overlooked (a: []i32) = loop (b: *[]i32) = a for _i < 2 do let c = copy b in c
--                                                  ^ warning: does not allow the `\*` on `b`

-- A polymorphic constant is a constant too.
def no_elements = []
def zeros [n] : [n]i32 = replicate n 0
module hidden : {val none 't : [0]t} = {def none = no_elements}
def eat_any_type = eat no_elements
--                     ^ error: top-level constant
def eat_any_size = eat (zeros : [2]i32)
--                      ^ error: top-level constant
def eat_by_alias = let a = no_elements in eat a
--                                            ^ error: top-level constant
def eat_in_module = eat hidden.none
--                      ^ error: top-level constant
def return_any_size () : [2]i32 = zeros
--                                ^ error: cannot return memory
def at_a_local_size (n: i64) : *[n]i32 = zeros with [0] = 1
