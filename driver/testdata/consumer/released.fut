-- The package in released/ is what futhgo 0.1.0 made of this file. It stands for those
-- that users have stored, so it must keep working and is never generated again.

type reading = {id: u8, level: f16}
type verdict = #calm | #alarm i64

entry double (xs: *[]i32) = map (* 2) xs
entry judge (readings: []reading) : verdict = if readings[0].level > 1 then #alarm (i64.u8 readings[0].id) else #calm
entry alarm (v: verdict) = match v case #calm -> -1 case #alarm id -> id
