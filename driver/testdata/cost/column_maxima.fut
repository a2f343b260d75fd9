-- A dear table of three inputs is reduced by columns, and never made.
-- grows: memory n

def main [n] (xs: [n]f32) (ys: [n]f32) (zs: [n]f32) =
  map f32.maximum (transpose (map2 (\a c -> map (\b -> f32.exp (a * b) + c) ys) xs zs))
