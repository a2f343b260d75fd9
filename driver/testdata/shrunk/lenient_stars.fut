-- A star that promises too much costs a copy, and never changes an argument.
-- ==
-- entry: unused_star
-- input { [3, 0, 2] } output { [1] [3, 0, 2] }

-- ==
-- entry: half_fresh
-- input { [1, 2] } output { [7, 2] [1, 2] }

-- ==
-- entry: refined
-- input { [1, 2] } output { 2i64 }

entry unused_star (xs: []i32) =
  (loop (left: *[]i32) = xs while length left > 1 do let less = map (\x -> x - 1) left let rest = filter (> 0) less in rest, xs)

module pair : {val twice [n] : [n]i32 -> *([n]i32, [n]i32)} = {
  def twice [n] (xs: [n]i32) : (*[n]i32, [n]i32) = (copy xs, xs)
}

entry half_fresh (xs: []i32) = let (_, same) = pair.twice xs in (same with [0] = 7, xs)

module type counted = {
  type t
  val count : t -> i64
}

module list : counted with t = []i32 = {
  type~ t = ?[n].[n]i32
  def count (xs: t) = length xs
}

entry refined (xs: []i32) = list.count xs
