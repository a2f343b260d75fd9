def mean [n] (xs: [n]f32) = f32.sum xs / f32.i64 n

def deviation (xs: []f32) = let m = mean xs in f32.sqrt (mean (map (\x -> (x - m) * (x - m)) xs))
