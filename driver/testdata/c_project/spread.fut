import "lib/example.org/stats/stats"

entry spread (xs: []f32) = (mean xs, deviation xs)
