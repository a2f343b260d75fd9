-- One Fourier transform over two fields. Modulo a prime it counts, exactly, the ways to write each
-- even number as a sum of two primes, and multiplies long numbers. Over the complex numbers it
-- solves Poisson's equation on a torus for random charges.
--
-- The expected values are those of the reference compiler's `c` backend.
-- ==
-- entry: goldbach
-- input { 40i64 }
-- output { [1i64, 1, 2, 3, 2, 3, 4, 4, 4, 5, 6, 5, 4, 6, 4, 7, 8, 3] }

-- ==
-- entry: square
-- input { 12i64 }
-- output { [1i64, 2, 7, 9, 1, 7, 7, 0, 5, 5, 2, 6, 8, 6, 7, 2, 1, 3, 8, 3, 2, 3, 2, 0] }

-- ==
-- entry: potential
-- input { 16i64 30i64 }
-- output { [-0.210444f64, -0.047065, 0.195302] 0.286082f64 true }

import "lib/algebra/complex"
import "lib/algebra/field"
import "lib/algebra/fourier"
import "lib/algebra/modular"
import "lib/arrays/segmented"
import "lib/arrays/statistics"
import "lib/random/distribution"
import "lib/random/engine"

module residues = {
  module M = modular {def prime = 998244353u64}
  module D = derived M
  def root (n: i64) (k: i64) = D.power (M.i64 3) ((i64.u64 M.modulus - 1) / n * k)
  open M
}

module waves (R: real) = {
  module C = complex R
  def root (n: i64) (k: i64) = C.turn R.(i64 (-2) * pi * i64 k / i64 n)
  open C
}

module plane = waves f64
module exact = fourier residues
module spectral = fourier plane
module summary = statistics f64
module picks = sampler (choice xorshift)
module charges = sampler (normal f64 lehmer)

def product [n] [m] (xs: [n]i64) (ys: [m]i64) : [n + m]i64 =
  map (residues.residue >-> i64.u64) (exact.convolve (map residues.i64 xs) (map residues.i64 ys))

-- The primes below a bound sieve those below its square.
def primes_below (limit: i64) : []i64 =
  let (primes, _) =
    loop (primes, known) = ([2], 3) while known < limit do
      let next = i64.min limit (known * known)
      let multiples = expand (\p -> (next - 1) / p - 1) (\p i -> (i + 2) * p) primes
      let composite = spread next false multiples (map (const true) multiples)
      in (primes ++ filter (\i -> !composite[i]) (known..<next), next)
  in primes

entry goldbach (limit: i64) : []i64 =
  let primes = primes_below limit
  let is_prime = spread limit 0 primes (map (const 1) primes)
  in (product is_prime is_prime)[4:limit:2]

-- Carries between decimal digits: in rounds until none is above one, and then by a scan.
def carried [n] (digits: [n]i64) : [n]i64 =
  let shifted xs = tabulate n (\i -> if i == 0 then 0 else xs[i - 1])
  let digits = loop digits while any (> 18) digits do map2 (\d below -> d % 10 + below / 10) digits (shifted digits)
  let carries = segmented_scan i64.max 0 (map (!= 9) digits) (map (/ 10) digits)
  in map2 (\d carry -> (d + carry) % 10) digits (shifted carries)

entry square (digits: i64) : []i64 =
  let number = picks.independent digits 10 1
  in carried (product number number)

-- The eigenvalue of the five-point Laplacian for one wave, negated.
def stiffness (size: i64) (i: i64) (j: i64) : f64 =
  let along k = 2 - 2 * f64.cos (2 * f64.pi * f64.i64 k / f64.i64 size)
  in along i + along j

-- The potential's quartiles and deviation, and whether it satisfies the equation.
entry potential (size: i64) (count: i64) : ([3]f64, f64, bool) =
  let cells = picks.independent count (size * size) 2
  let density = hist (+) 0 (size * size) cells (charges.independent count {mean = 0, deviation = 1} 3)
  let density = unflatten (map (\x -> x - summary.mean density) density)
  let spectrum = spectral.forward_2d (map (map (\x -> plane.make x 0)) density)
  let damped i j = if i + j == 0 then plane.zero else spectrum[i, j] plane./ plane.make (stiffness size i j) 0
  let field = map (map plane.re) (spectral.backward_2d (tabulate_2d size size damped))
  let at i j = field[i % size, j % size]
  let error i j = f64.abs (4 * at i j - at (i - 1) j - at (i + 1) j - at i (j - 1) - at i (j + 1) - density[i, j])
  in ( summary.quantiles [0.25, 0.5, 0.75] (flatten field)
     , summary.deviation (flatten field)
     , all (all (< 1e-9)) (tabulate_2d size size error)
     )
