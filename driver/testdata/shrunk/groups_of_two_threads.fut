-- Groups of two threads, with a loop around their barriers. Left to itself, PoCL ends the process when it builds these.
-- ==
-- input { [1i64, 2i64, 3i64] [1i64] [1i64] } auto output

#[noinline]
def fun17 (v18: *[3][3]i64) (v19: i64) : *[3][3]i64 =
 ((let new = (tabulate 3 (\v20 ->
 (if (v20 + v19) % 7 > opaque 9 then (i64.sum (if (v20 % 2 == 0) then (loop (v22: *[3]i64) = (copy (v18[((v20 + 1 + v19) % 3)])) for v21 < 2 do
 (if ((i64.sum (if ((let v23 = ((loop (v26: *[3]i64, v25: *[3]i64) = ((copy v22), (tabulate 3 (\v27 ->
 (v22[((v20 + v27) % 3)])))) for v24 < 2 do
 let (v26, v25) = if (((v24 + v20) + (v26[((v24 + v19) % 3)])) % 3 != 0) then let v26 = (let new = (v25[((v19 + 1) % 3)]) in v26 with [((v20 + v24) % 3)] = new) in (v26, v25) else let v25 = (let new = (v26[((v24 + 1 + v19) % 3)]) in v25 with [((v24 + 1) % 3)] = new) in (v26, v25)
 in (v26, v25)).0)
 in (((i64.maximum v23) + (v22[(v21 % 3)])) / 2)) % 3 != 0) then v22 else v22)) % 5 < 2) then (let new = v21 in v22 with [((v21 * 7 + 5) % 3)] = new) else v22)) else (tabulate 3 (\v28 ->
 v28)))) else v19))) in v18 with [((v19 + 1) % 3)] = new))

def main [n] [m] (v1: [n]i64) (v2: [m]i64) (v3: [m]i64) =
 ((let v4 = opaque (tabulate 4 (\v29 ->
 (tabulate m (\v30 ->
 v30))))
 in (tabulate n (\v5 ->
 (let v6 = (loop (v8: *[3]i64) = (tabulate 3 (\v9 ->
 v5)) for v7 < 3 do
 (let s_11 = (opaque 2i64) let new = (tabulate s_11 (\v12 ->
 (let v13 = (loop (v15: *[3][3]i64) = (tabulate 3 (\v16 ->
 v8)) for v14 < 2 do
 (let at = (v14 + 1 + s_11) in fun17 v15 at))
 in ((((v13[v7])[v7]) + v12) / 2)))) let at = v7
 in scatter v8 (tabulate s_11 (+ at)) new))
 in (((i64.sum v6) + (v6[(v5 % 3)])) / 2))))))

