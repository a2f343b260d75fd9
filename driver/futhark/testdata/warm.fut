entry clamp (limit: i32) (xs: []i32) = map (i32.min limit) xs

-- The host reads how many are kept, and only then knows the size of the last kernel.
entry doubled_odds (xs: []i32) = filter (\x -> x % 2 == 1) xs |> reverse |> map (* 2)

-- Its intra-group version has an arena of a size that follows m.
entry centred_sums [n] [m] (rows: [n][m]i32) = map (\row -> let sums = scan (+) 0 row in map (\x -> x - sums[m / 2]) sums) rows

entry bump (xs: *[]i32) = map (+ 1) xs
