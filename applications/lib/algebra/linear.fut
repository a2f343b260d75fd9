-- | Dense linear algebra.

import "field"

module type linear = {
  type t
  val dot [n] : [n]t -> [n]t -> t
  val apply [n] [m] : [n][m]t -> [m]t -> [n]t
  val multiply [n] [k] [m] : [n][k]t -> [k][m]t -> [n][m]t
  val identity : (n: i64) -> [n][n]t

  -- | The lower triangle whose product with its transpose is the matrix.
  val cholesky [n] : [n][n]t -> [n][n]t

  -- | Solves a system for each column on the right.
  val solve [n] [m] : [n][n]t -> [n][m]t -> [n][m]t
  val inverse [n] : [n][n]t -> [n][n]t
}

module linear (A: analytic) : linear with t = A.t = {
  module F = derived A
  type t = A.t

  def dot xs ys = F.sum (map2 (A.*) xs ys)
  def apply matrix xs = map (dot xs) matrix
  def multiply a b = map (apply (transpose b)) a
  def identity n = tabulate_2d n n (\i j -> if i == j then A.one else A.zero)

  def cholesky [n] (matrix: [n][n]t) : [n][n]t =
    loop lower = replicate n (replicate n A.zero) for j < n do
      let rest = map2 (\row known -> row[j] A.- dot known lower[j]) matrix lower
      let column = tabulate n (\i -> if i < j then A.zero else rest[i] A./ A.sqrt rest[j])
      in lower with [:, j] = column

  def pivot [n] (from: i64) (column: [n]t) : i64 =
    let better (a, i) (b, j) = if a A.< b || !(b A.< a) && j < i then (b, j) else (a, i)
    let size i x = (if i < from then A.neg A.one else F.square x, i)
    in (reduce_comm better (A.neg A.one, n) (map2 size (iota n) column)).1

  def solve [n] [m] (matrix: [n][n]t) (right: [n][m]t) : [n][m]t =
    let reduced =
      loop rows = map2 concat matrix right for k < n do
        let p = pivot k rows[:, k]
        let lead = map (A./ rows[p, k]) rows[p]
        in tabulate n (\i ->
                         let row = rows[if i == p then k else i]
                         in if i == k then lead else map2 (\x y -> A.(x - row[k] * y)) row lead)
    in reduced[:, n:] :> [n][m]t

  def inverse [n] (matrix: [n][n]t) = solve matrix (identity n)
}
