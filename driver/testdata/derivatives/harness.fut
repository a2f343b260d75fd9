-- TestRandomDerivatives puts an expression in the place of the hole.

def blend (x: f64) y = x + y - x * y
def compose (a: f64, b: f64) (c, d) = (a * d + c, b * d)
def bins (n: i64) = tabulate n (\k -> if k == 3 then -1 else k * k % 2)

#[noinline]
def apart (x: f64) y = f64.sin x * y

#[noinline]
def bumped [n] (xs: *[n]f64) (i: i64) (x: f64) : *[n]f64 = xs with [i] = xs[i] * x

def horner [n] (xs: [n]f64) (x: f64) (i: i64) : f64 = if i == n then 0 else xs[i] + x * horner xs x (i + 1)

def descend [n] (xs: [n]f64) (i: i64) (x: f64) : f64 =
  if i == 0
  then x * xs[0]
  else if xs[i] < x + 0.123 then descend xs (i / 2) (f64.sin (x * xs[i])) else horner xs (f64.sin x) i * descend xs (i - 1) x

def halves [n] (xs: [n]f64) (from: i64) (to: i64) : f64 =
  let middle = (from + to) / 2
  in if from == to then 1 else f64.sin (xs[middle] * halves xs from middle + halves xs (middle + 1) to)

type point [n] = (f64, [n]f64, [n]f64, [n][n]f64)

def f [n] ((s0, v0, v1, m0): point [n]) : f64 =
  f64.sum (map2 (\k y -> y * f64.cos (f64.i64 k)) (iota n) ???)

def sample (n: i64) (seed: f64) : point [n] =
  let noise k = f64.sin (seed * f64.i64 (k * k + 1))
  in ( noise 0
     , tabulate n (\k -> noise (k + 1))
     , tabulate n (\k -> noise (k + 10))
     , tabulate_2d n n (\k l -> noise (k * n + l + 20))
     )

def moved [n] (h: f64) ((a, b, c, d): point [n]) ((a', b', c', d'): point [n]) : point [n] =
  let step x dx = x + h * dx
  in (step a a', map2 step b b', map2 step c c', map2 (map2 step) d d')

def dot [n] ((a, b, c, d): point [n]) ((a', b', c', d'): point [n]) : f64 =
  let inner xs ys = f64.sum (map2 (*) xs ys)
  in a * a' + inner b b' + inner c c' + f64.sum (map2 inner d d')

entry value (n: i64) = f (sample n 1.7)

-- The slope in one direction: by two central differences, forward and in reverse.
entry slopes (n: i64) =
  let (x, dx) = (sample n 1.7, sample n 2.9)
  let (y, gradient) = vjp2 f x 1
  let steps = [1e-6, -1e-6, 2e-6, -2e-6]
  let ys = loop ys = replicate 4 0 for k < 4 do ys with [k] = f (moved steps[k] x dx)
  in [(ys[0] - ys[1]) / 2e-6, (ys[2] - ys[3]) / 4e-6, jvp f x dx, dot gradient dx + (y - f x)]
