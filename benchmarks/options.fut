-- Prices of European calls by the Black-Scholes formula, in f64: a map that is all elementary functions.
--
-- ==
-- "tiny" input { [0.5f64] [0.5f64] [0.5f64] } output { [12.8216f64] }
-- "small" notest random input { [2000]f64 [2000]f64 [2000]f64 }
-- "cpu" notest random input { [1000000]f64 [1000000]f64 [1000000]f64 }
-- "gpu" notest random input { [100000000]f64 [100000000]f64 [100000000]f64 }

def normal (x: f64) : f64 = 0.5 * f64.erfc (-x / f64.sqrt 2)

def call (spot: f64) (strike: f64) (years: f64) : f64 =
  let (rate, volatility) = (0.02, 0.3)
  let spread = volatility * f64.sqrt years
  let d = (f64.log (spot / strike) + rate * years) / spread + spread / 2
  in spot * normal d - strike * f64.exp (-rate * years) * normal (d - spread)

-- The arguments are between 0 and 1.
def main [n] (spots: [n]f64) (strikes: [n]f64) (years: [n]f64) : [n]f64 =
  map3 (\s k t -> call (80 + 40 * s) (80 + 40 * k) (0.5 + t)) spots strikes years
