-- Logistic regression on correlated random features. Newton's method takes its derivatives from
-- nested dual numbers, and a bootstrap refits the model on resamples. The results are the weights,
-- their errors by theory and by bootstrap, and the bootstrap's quartiles.
--
-- The expected values are those of the reference compiler's `c` backend.
-- ==
-- input { 200i64 3i64 6i64 }
-- output { [-1.103502f64, 0.398598, 0.999577] [0.219632f64, 0.220865, 0.210026] [0.150735f64, 0.353189, 0.165715]
--          [[-1.291326f64, -1.201161, -1.073047], [0.286267f64, 0.419317, 0.584171], [1.062848f64, 1.231966,
--          1.263627]] }

import "lib/algebra/dual"
import "lib/algebra/field"
import "lib/algebra/linear"
import "lib/arrays/statistics"
import "lib/random/distribution"
import "lib/random/engine"

module logistic (A: analytic) = {
  -- How badly a score predicts an outcome.
  def of (outcome: bool) (score: A.t) = A.(log (one + exp (if outcome then neg score else score)))
}

module fitting (R: real) = {
  module scalar = from_real R
  module once = dual scalar
  module twice = dual once
  module algebra = linear scalar
  module loss = logistic twice

  type t = R.t
  type example [d] = {features: [d]t, outcome: bool}

  def derivatives [d] (weights: [d]t) (e: example [d]) : (t, t) =
    let score = algebra.dot weights e.features
    let y = loss.of e.outcome (twice.dual (once.dual score scalar.one) once.one)
    in (once.slope (twice.value y), once.slope (twice.slope y))

  -- With a small penalty on the weights, which keeps the Hessian invertible.
  def gradient_and_hessian [n] [d] (examples: [n](example [d])) (weights: [d]t) : ([d]t, [d][d]t) =
    let (slopes, bends) = unzip (map (derivatives weights) examples)
    let columns = transpose (map (.features) examples)
    let penalised = map2 (\x y -> R.(x + f64 0.1 * y))
    let hessian = algebra.multiply (map (map2 (R.*) bends) columns) (transpose columns)
    in (penalised (algebra.apply columns slopes) weights, map2 penalised hessian (algebra.identity d))

  def fit [n] [d] (steps: i32) (examples: [n](example [d])) : [d]t =
    let improve weights =
      let (gradient, hessian) = gradient_and_hessian examples weights
      in map2 (\w step -> w R.- step[0]) weights (algebra.solve hessian (map (\g -> [g]) gradient))
    in iterate steps improve (replicate d scalar.zero)

  def errors [n] [d] (examples: [n](example [d])) (weights: [d]t) : [d]t =
    let covariance = algebra.inverse (gradient_and_hessian examples weights).1
    in tabulate d (\i -> R.sqrt covariance[i, i])
}

module regression = fitting f64
module summary = statistics f64
module gaussians = sampler (normal f64 (shuffled {def size = 4i64} xorshift))
module chances = sampler (uniform f64 xorshift)
module picks = sampler (choice lehmer)

def invent (n: i64) (d: i64) : [n](regression.example [d]) =
  let mixing = regression.algebra.cholesky (tabulate_2d d d (\i j -> 0.5 ** f64.i64 (i64.abs (i - j))))
  let truth = tabulate d (\i -> f64.i64 (i % 3 - 1))
  let example i chance =
    let features = regression.algebra.apply mixing (gaussians.sequence d {mean = 0, deviation = 1} i)
    in {features, outcome = chance * (1 + f64.exp (-regression.algebra.dot truth features)) < 1}
  in map2 example (iota n) (chances.independent n (0, 1) 7)

def main (n: i64) (d: i64) (resamples: i64) : ([d]f64, [d]f64, [d]f64, [d][3]f64) =
  let examples = invent n d
  let weights = regression.fit 5 examples
  let refit seed = regression.fit 5 (map (\i -> examples[i]) (picks.independent n n seed))
  let refitted = transpose (tabulate resamples refit)
  in ( weights
     , regression.errors examples weights
     , map summary.deviation refitted
     , map (summary.quantiles [0.25, 0.5, 0.75]) refitted
     )
