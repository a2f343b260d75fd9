-- Records, sums, matching and equality.

type figure = #dot | #square i32 | #box i32 i32 | #circle f32

def figure (x: i32) : figure =
  match x
  case 0 -> #dot
  case 1 -> #square 3
  case 2 -> #box 2 5
  case _ -> #circle (f32.i32 x)

def area (f: figure) =
  match f
  case #square side -> side * side
  case #box 2 h -> h + h
  case #box w h -> w * h
  case #circle r -> i32.f32 (3 * r * r)
  case #dot -> 0

-- ==
-- entry: areas
-- input { [0, 1, 2, 3] } output { [0, 9, 10, 27] [false, false, true, false] }
entry areas (xs: []i32) =
  let figures = map figure xs
  in (map area figures, map (== #box 2 5) figures)

type packet [n] [m] = #short ([n]i32) | #long ([m]i32) bool

-- ==
-- entry: payloads
-- input { true [1] [2, 3] } output { 1 }
-- input { false [1] [2, 3] } output { 5 }
entry payloads [n] [m] c (xs: [n]i32) (ys: [m]i32) =
  let p : packet [n] [m] = if c then #short xs else #long ys c
  in match p
     case #short a -> i32.sum a
     case #long b _ -> i32.sum b

-- ==
-- entry: equality
-- input { [[1, 2], [3, 4]] [[1, 2], [3, 4]] } output { true false }
-- input { [[1, 2], [3, 4]] [[1, 2], [3, 5]] } output { false true }
entry equality [n] [m] (a: [n][m]i32) (b: [n][m]i32) = (a == b, {x = a, y = ()} != {y = (), x = b})

type^ action = #add i32 | #run (i32 -> i32)

#[noinline]
def perform (a: action) x =
  match a
  case #add y -> x + y
  case #run f -> f x

-- ==
-- entry: actions
-- input { 5 } output { 30 }
entry actions (x: i32) = perform (#run (* x)) (perform (#add 1) x)

-- ==
-- entry: nested_record
-- input { 4 } output { 1 4 3 }
entry nested_record (x: i32) =
  let r = {z = 3i32, inner = {b = 2i32, a = 1i32}} with inner.b = x
  in (r.inner.a, r.inner.b, r.z)
