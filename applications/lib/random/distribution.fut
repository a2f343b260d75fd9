-- | Distributions over any engine and number type.

import "engine"

module type distribution = {
  module engine: engine
  type parameters
  type t
  val draw : parameters -> engine.state -> (engine.state, t)
}

-- | From the first bound to the second.
module uniform (R: real) (E: engine)
  : distribution with engine.state = E.state with parameters = (R.t, R.t) with t = R.t = {
  module engine = E
  type parameters = (R.t, R.t)
  type t = R.t

  def widen = E.word.to_i64 >-> u64.i64 >-> R.u64

  def draw (low, high) state =
    let (state, x) = E.next state
    in (state, R.(lerp low high (widen x / widen E.greatest)))
}

-- | An index below the bound.
module choice (E: engine) : distribution with engine.state = E.state with parameters = i64 with t = i64 = {
  module engine = E
  type parameters = i64
  type t = i64

  def draw bound state =
    let (state, x) = E.next state
    in (state, E.word.(to_i64 (x % i64 bound)))
}

module normal (R: real) (E: engine)
  : distribution with engine.state = E.state with parameters = {mean: R.t, deviation: R.t} with t = R.t = {
  module engine = E
  module U = uniform R E
  type parameters = {mean: R.t, deviation: R.t}
  type t = R.t

  def draw ({mean, deviation}: parameters) state =
    let (state, u) = U.draw (R.f64 1e-12, R.i64 1) state
    let (state, angle) = U.draw R.((i64 0, i64 2 * pi)) state
    in (state, R.(mean + deviation * sqrt (i64 (-2) * log u) * cos angle))
}

module sampler (D: distribution) = {
  open D

  -- | One number from each of `n` streams.
  def independent (n: i64) (p: parameters) (seed: i64) : [n]t =
    tabulate n (\i -> (draw p (engine.seed (seed * n + i))).1)

  -- | The first `n` numbers of one stream.
  def sequence (n: i64) (p: parameters) (seed: i64) : [n]t =
    let (state, first) = draw p (engine.seed seed)
    let (_, xs) =
      loop (state, xs) = (state, replicate n first) for i in 1..<n do
        let (state, x) = draw p state
        in (state, xs with [i] = x)
    in xs
}
