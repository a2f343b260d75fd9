-- A path tracer: random spheres on a floor, found through a tree of boxes. The result is the
-- mean colour of each quarter of the picture.
--
-- The expected values are those of the reference compiler's `c` backend.
-- ==
-- input { 20i64 8i64 2i32 }
-- output { [[[0.473117f64, 0.570359, 0.647062], [0.624189f64, 0.556850, 0.728705]], [[0.410332f64, 0.412682,
--          0.519262], [0.278465f64, 0.374757, 0.459851]]] }

import "lib/algebra/field"
import "lib/algebra/vector"
import "lib/arrays/sort"
import "lib/random/distribution"
import "lib/random/engine"

module vec = space triple (from_real f64)
module random = skipping {def skipped = 1i32} lehmer
module between = uniform f64 random
module gaussian = normal f64 random

type vec = vec.t
type ray = {from: vec, along: vec}
type material = #matte vec | #metal {colour: vec, blur: f64} | #glass f64 | #lamp vec
type sphere = {centre: vec, radius: f64, material: material}
type box = {low: vec, high: vec}
type option 'a = #none | #some a

def xyz (x: f64) y z : vec = vec.tabulate (\i -> match i case 0 -> x case 1 -> y case _ -> z)

def three 'p (draw: p -> random.state -> (random.state, f64)) (p: p) state : (random.state, vec) =
  let (state, x) = draw p state
  let (state, y) = draw p state
  let (state, z) = draw p state
  in (state, xyz x y z)

def random_sphere (i: i64) : sphere =
  let (state, place) = three between.draw (-3, 3) (random.seed i)
  let (_, colour) = three between.draw (0.2, 1) state
  let material =
    match i % 4
    case 0 -> #matte colour
    case 1 -> #metal {colour, blur = 0.1}
    case 2 -> #glass 1.5
    case _ -> #lamp (vec.scale 2 colour)
  in if i == 0
     then {centre = xyz 0 (-103) 0, radius = 100, material}
     else {centre = place, radius = 0.7, material}

def nowhere : box = {low = vec.all f64.inf, high = vec.all (-f64.inf)}

def around (s: sphere) : box = {low = vec.(s.centre - all s.radius), high = vec.(s.centre + all s.radius)}

def union (a: box) (b: box) : box = {low = vec.map2 f64.min a.low b.low, high = vec.map2 f64.max a.high b.high}

-- The place of a point on a curve that fills the box.
def morton (whole: box) (point: vec) : u32 =
  let cell = vec.(map2 (f64./) (point - whole.low) (whole.high - whole.low) |> scale 31)
  in loop code = 0 for bit < 15 do
       u32.set_bit bit code (u32.get_bit (bit / 3) (u32.f64 (vec.get (i64.i32 (bit % 3)) cell)))

-- Node `i` has the children `2i` and `2i+1`, and the second half of the nodes are the spheres.
type~ scene = {spheres: []sphere, nodes: []box}

def build [n] (spheres: [n]sphere) : scene =
  let whole = reduce_comm union nowhere (map around spheres)
  let sorted = map (\s -> (morton whole s.centre, s)) spheres |> radix_sort 15 (\bit (code, _) -> u32.get_bit bit code) |> map (.1)
  let levels = i64.i32 (64 - i64.clz (n - 1))
  let leaves = 1 << levels
  let nodes =
    loop nodes = spread (2 * leaves) nowhere (map (+ leaves) (iota n)) (map around sorted) for level < levels do
      let first = leaves >> (level + 1)
      let parents = map (+ first) (iota first)
      in scatter nodes parents (map (\i -> union nodes[2 * i] nodes[2 * i + 1]) parents)
  in {spheres = sorted, nodes}

def enters (r: ray) (within: f64) (b: box) : bool =
  let times corner = vec.map2 (/) (corner vec.- r.from) r.along
  let first = vec.fold f64.max (vec.map2 f64.min (times b.low) (times b.high))
  let final = vec.fold f64.min (vec.map2 f64.max (times b.low) (times b.high))
  in vec.get 0 b.low < f64.inf && f64.max first 0 <= f64.min final within

def meets (r: ray) (s: sphere) : option f64 =
  let gap = s.centre vec.- r.from
  let middle = vec.dot gap r.along
  let depth = middle ** 2 - vec.dot gap gap + s.radius ** 2
  let (near, far) = (middle - f64.sqrt depth, middle + f64.sqrt depth)
  in if depth < 0 || far < 1e-6 then #none else #some (if near < 1e-6 then far else near)

def nearest ({spheres, nodes}: scene) (r: ray) : option (f64, sphere) =
  let leaves = length nodes / 2
  let after (node: i64) = (node + 1) >> i64.i32 (i64.ctz (node + 1))
  let (_, _, distance, found) =
    loop (started, node, distance, found) = (false, 1, f64.inf, -1) while !started || node != 1 do
      if !enters r distance nodes[node]
      then (true, after node, distance, found)
      else if node < leaves
      then (true, 2 * node, distance, found)
      else match meets r spheres[node - leaves]
           case #some d -> if d < distance then (true, after node, d, node - leaves) else (true, after node, distance, found)
           case #none -> (true, after node, distance, found)
  in if found < 0 then #none else #some (distance, spheres[found])

def mirrored (along: vec) (normal: vec) : vec = along vec.- vec.scale (2 * vec.dot along normal) normal

def refracted (index: f64) (along: vec) (normal: vec) : vec =
  let (normal, ratio) = if vec.dot along normal < 0 then (normal, 1 / index) else (vec.scale (-1) normal, index)
  let cosine = -vec.dot along normal
  let rest = 1 - ratio ** 2 * (1 - cosine ** 2)
  in if rest < 0 then mirrored along normal else vec.scale ratio along vec.+ vec.scale (ratio * cosine - f64.sqrt rest) normal

type fate = #ends vec | #goes_on {tint: vec, ray: ray}

def follow (scene: scene) (r: ray) (noise: vec) : fate =
  match nearest scene r
  case #none -> #ends (vec.scale (0.6 + 0.4 * vec.get 1 r.along) (xyz 0.6 0.7 1))
  case #some (distance, s) ->
    let from = r.from vec.+ vec.scale distance r.along
    let normal = vec.unit (from vec.- s.centre)
    let onwards tint along : fate = #goes_on {tint, ray = {from, along = vec.unit along}}
    in match s.material
       case #lamp light -> #ends light
       case #matte colour -> onwards colour (normal vec.+ vec.unit noise)
       case #metal {colour, blur} -> onwards colour (mirrored r.along normal vec.+ vec.scale blur noise)
       case #glass index -> onwards (vec.all 1) (refracted index r.along normal)

def radiance (scene: scene) (state: random.state) (r: ray) : vec =
  let (_, _, _, _, light) =
    loop (left, state, r, weight, light) = (6i32, state, r, vec.all 1, vec.all 0) while left > 0 do
      let (state, noise) = three gaussian.draw {mean = 0, deviation = 1} state
      in match follow scene r noise
         case #ends light -> (0, state, r, weight, weight vec.* light)
         case #goes_on {tint, ray} -> (left - 1, state, ray, weight vec.* tint, light)
  in light

def render (scene: scene) (size: i64) (samples: i32) : [size][size]vec =
  tabulate_2d size size (\y x ->
    let sample i =
      let (state, jitter) = three between.draw (0, 1) (random.seed ((y * size + x) * i64.i32 samples + i64.i32 i))
      let across axis pixel = (f64.i64 pixel + vec.get axis jitter) / f64.i64 size - 0.5
      in radiance scene state {from = xyz 0 0 (-9), along = vec.unit (xyz (across 0 x) (-across 1 y) 1)}
    in vec.scale (1 / f64.i32 samples) (loop total = vec.all 0 for i < samples do total vec.+ sample i))

def main (spheres: i64) (half: i64) (samples: i32) : [2][2][3]f64 =
  let picture = render (build (tabulate spheres random_sphere)) (2 * half) samples
  in tabulate_3d 2 2 3 (\i j channel ->
       let quarter = flatten picture[i * half:(i + 1) * half, j * half:(j + 1) * half]
       in f64.sum (map (vec.get channel) quarter) / f64.i64 (half * half))
