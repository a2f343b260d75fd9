-- A ridge regression for each data set of a batch, by the normal equations and Gauss-Jordan elimination.
-- Among many data sets, some solutions cancel to less than the rounding of the sums, whose order is free.
--
-- ==
-- "tiny" input { [[[1f32, 0f32], [0f32, 1f32], [0f32, 0f32]]] [[4f32, 6f32, 9f32]] } output { [[2f32, 3f32]] }
-- "small" notest random input { [6][20][4]f32 [6][20]f32 }
-- "cpu" notest chaotic random input { [2000][200][8]f32 [2000][200]f32 }
-- "gpu" notest chaotic random input { [100000][200][8]f32 [100000][200]f32 }

def dot [n] (xs: [n]f32) (ys: [n]f32) : f32 = f32.sum (map2 (*) xs ys)

-- The matrix is positive definite, so no pivot is zero.
def solve [k] (a: [k][k]f32) (b: [k]f32) : [k]f32 =
  let reduced =
    loop m = map2 (\row y -> row ++ [y]) a b for p < k do
      let pivot = map (/ m[p, p]) m[p]
      in tabulate k (\i -> map2 (\x y -> if i == p then y else x - m[i, p] * y) m[i] pivot)
  in reduced[:, k]

def fit [n] [k] (xs: [n][k]f32) (ys: [n]f32) : [k]f32 =
  let columns = transpose xs
  let gram = tabulate_2d k k (\i j -> dot columns[i] columns[j] + f32.bool (i == j))
  in solve gram (map (dot ys) columns)

def main [batch] [n] [k] (xs: [batch][n][k]f32) (ys: [batch][n]f32) : [batch][k]f32 = map2 fit xs ys
