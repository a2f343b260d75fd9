-- The kinds of type that a generated package has, and that a stored value holds.

type reading = {id: u8, level: f16}
type verdict = #calm | #alarm i64 reading | #drift f32 i64 [2]i64

module journal : {
  type~ t
  val of [n] : [n]i64 -> verdict -> t
  val read : t -> ([]i64, verdict)
} = {
  type~ t = ?[n].{times: [n]i64, final: verdict}
  def of times final : t = {times, final}
  def read (j: t) = (j.times, j.final)
}

entry double (xs: *[]i32) = map (* 2) xs

entry judge (r: reading) (rest: [2]i64) : verdict =
  if r.level > 1 then #alarm rest[0] r else if r.level < 0 then #drift 0.5 7 rest else #calm

entry record = journal.of

entry recall (j: journal.t) : ([]i64, reading, [2]i64, f32) =
  let (times, final) = journal.read j
  in match final
     case #calm -> (times, {id = 0, level = 0}, [0, 0], 0)
     case #alarm at r -> (times, r, [at, at], 0)
     case #drift by id rest -> (times, {id = u8.i64 id, level = 0}, rest, by)
