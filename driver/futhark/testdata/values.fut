type metric = #dot | #l2
type option 'a = #some a | #none
type point = {x: f32, y: f32, z: f32, w: f32}
type particle = {id: i64, at: {x: f32, y: f32}, mass: f64, kind: u8, alive: bool, charge: i16}
type pixel = {r: u8, g: u8, b: u8, a: u8}
type trail = {id: u16, steps: [3]i32}

module secret : { type t val of : i32 -> t } = { type t = i32 def of (x: i32) = x }

type event =
    #idle
  | #moved point (i8, bool) ()
  | #scored (option f16) u64 metric
  | #path [2]trail [2][1]f64
  | #hidden secret.t

entry other (m: metric) : metric = match m case #dot -> #l2 case #l2 -> #dot
entry root (x: f32) : option f32 = if x < 0 then #none else #some (f32.sqrt x)
entry roots (xs: []f32) : [](option f32) = map (\x -> if x < 0 then #none else #some (f32.sqrt x)) xs
entry or_zeros (xs: [](option f32)) = map (\x -> match x case #some x -> x case #none -> 0) xs
entry weighted [n] (xs: [n]f32) (weights: [](option ([n]f32))) =
  map (\w -> match w case #some w -> f32.sum (map2 (*) xs w) case #none -> f32.sum xs) weights
entry events (es: []event) = es
entry hide = secret.of

entry matrix (xs: [][]f32) = xs
entry points (xs: []point) = xs
entry particles (xs: []particle) = xs
entry pixels (xs: [][]pixel) = xs
entry trails (xs: []trail) = xs
entry reds (picture: [][]u32) = map (map (& 0xff0000ff)) picture
entry channels (picture: [][][4]u8) = picture
entry flags (xs: []bool) = xs
