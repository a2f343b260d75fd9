-- The price of an Asian call option by Monte Carlo, in f64: a sum over paths, each a loop
-- of logarithms, cosines and exponentials. The tiny case has no volatility, so its price is
-- 100 (1 - exp(-0.05)).
--
-- ==
-- "tiny" input { 3i64 1i64 0f64 } output { 4.877057549928594f64 }
-- "small" notest input { 512i64 8i64 0.2f64 }
-- "cpu" notest input { 30000i64 32i64 0.2f64 }
-- "gpu" notest input { 10000000i64 32i64 0.2f64 }

def spot : f64 = 100
def strike : f64 = 100
def rate : f64 = 0.05

-- The `index`th number of the SplitMix64 generator, scaled to lie in (0, 1].
def uniform (index: i64) : f64 =
  let z = (u64.i64 index + 1) * 0x9e3779b97f4a7c15
  let z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9
  let z = (z ^ (z >> 27)) * 0x94d049bb133111eb
  in f64.u64 (((z ^ (z >> 31)) >> 11) + 1) / 9007199254740992

-- The Box-Muller transform.
def normal (index: i64) : f64 =
  f64.sqrt (-2 * f64.log (uniform (2 * index))) * f64.cos (2 * f64.pi * uniform (2 * index + 1))

-- What the option pays after a year, given prices on `dates` days of it.
def payoff (dates: i64) (volatility: f64) (path: i64) : f64 =
  let dt = 1 / f64.i64 dates
  let drift = (rate - volatility * volatility / 2) * dt
  let (_, total) =
    loop (price, total) = (spot, 0) for date < dates do
      let price = price * f64.exp (drift + volatility * f64.sqrt dt * normal (path * dates + date))
      in (price, total + price)
  in f64.max 0 (total * dt - strike)

def main (paths: i64) (dates: i64) (volatility: f64) : f64 =
  f64.exp (-rate) * f64.sum (tabulate paths (payoff dates volatility)) / f64.i64 paths
