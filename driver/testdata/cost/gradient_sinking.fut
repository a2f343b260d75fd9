-- How far an element sinks depends on the array, which is not copied to count the steps.

#[noinline]
def sink [n] (ys: *[n]f64) (from: i64) : *[n]f64 =
  let (ys, _) =
    loop (ys, at) = (ys, from) while at > i64.max 0 (from - 3) && ys[at] < ys[at - 1] do
      let (low, high) = (ys[at], ys[at - 1])
      let ys[at] = f64.sin high
      let ys[at - 1] = low * high
      in (ys, at - 1)
  in ys

def loss [n] (xs: [n]f64) =
  f64.sum (loop ys = copy xs for i < n do sink ys i)

def main (n: i64) = vjp loss (tabulate n (\i -> f64.sin (f64.i64 i))) 1
