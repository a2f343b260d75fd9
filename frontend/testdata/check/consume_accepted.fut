-- Near misses of consume_errors.fut, none of which is an error.

def eat (xs: *[]i32) : i32 = xs[0]
def view (xs: []i32) : []i32 = xs
def table = [[1i32, 2], [3, 4]]

def element (a: *[]i32) = let x = a[0] in x + eat a
def copied (a: []i32) = eat (copy a) + a[0]
def owned_view (a: *[]i32) = eat (view a)
def other_branch c (a: *[]i32) : *[]i32 = if c then a with [0] = 1 else a
def swap (a: *[]i32) = a with [0] = a[1] with [1] = a[0]
def other_field (r: *{a: []i32, b: []i32}) = eat r.a + eat r.b
def field_update (r: *{a: [2]i32, b: [2]i32}) : *{a: [2]i32, b: [2]i32} = r with a = (r.a with [0] = r.b[0])
def path_update (r: *{a: [2]i32, b: [2]i32}) = let r.a[0] = 1 let r.b[1] = r.a[0] in r
def zipped (a: []i32) = zip a a with [0] = (1, 2)
def scalar_of_constant (i: i64) = table[i, i]
def piped (a: []i32) = a[:1] |> scatter (copy a) [0]
def size_of_consumed (a: *[]i32) = let k = length a let b = a with [0] = 1 in b :> [k]i32

def inferred (a: []i32) = (map (+ 1) a, a)
def uses_inferred (a: []i32) = eat (inferred a).0 + a[0]
def local_inferred (a: []i32) = let bump b = map (+ 1) b in eat (bump a) + a[0]
def point_free = \(a: []i32) -> copy a
def uses_point_free (a: []i32) = eat (point_free a) + a[0]
module inferred_matches : {val make : (n: i64) -> *[n]i64} = {def make n = iota n}

def double_buffer [n] (a: *[n]i32) (b: *[n]i32) : (*[n]i32, *[n]i32) =
  loop (p, q) = (a, b) for i < n do (q with [i] = p[i], p)
def partly_consuming [n] (a: *[n]i32) (b: [n]i32) =
  let (p, q) = loop (p, q) = (a, b) for i < n do (p with [i] = q[i], q)
  in eat p + q[0] + b[0]
def unzipped_loop (xs: []i32) =
  let (a, b) = unzip (map (\x -> (x, x + 1)) xs)
  in loop a for i < length b do a with [i] = b[i]
def result_waits (a: *[]i32) = (view a, eat a)
def size_outlives_array (a: *[]i32) = let is = iota (length a) let a[0] = 1 let js = reverse is in (a, js)
