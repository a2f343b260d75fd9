-- Waves on a square pond that wraps around. Its state is abstract, so callers can keep
-- it and store it, but not look inside.

module pond : {
  type~ state
  val still : i64 -> state
  val drop : f32 -> f32 -> state -> state
  val step : i32 -> state -> state
  val summary : state -> {steps: i32, volume: f32, peak: f32}
} = {
  type~ state = ?[n].{steps: i32, height: [n][n]f32, speed: [n][n]f32}

  def still (n: i64) : state =
    let zeros = replicate n (replicate n 0)
    in {steps = 0, height = zeros, speed = zeros}

  def raise [n] (x: f32) (y: f32) (height: [n][n]f32) =
    let away i at = 20 * (f32.i64 i / f32.i64 n - at)
    in tabulate_2d n n (\i j -> height[i, j] + f32.exp (-(away i y ** 2 + away j x ** 2)))

  def drop (x: f32) (y: f32) (s: state) : state = s with height = raise x y s.height

  -- Each cell is pulled towards the mean of its neighbours.
  def advance [n] (height: [n][n]f32) (speed: [n][n]f32) =
    let cell i j =
      let around = height[(i - 1) % n, j] + height[(i + 1) % n, j] + height[i, (j - 1) % n] + height[i, (j + 1) % n]
      let faster = speed[i, j] + (around / 4 - height[i, j])
      in (height[i, j] + faster, faster)
    in unzip (map unzip (tabulate_2d n n cell))

  def step (count: i32) (s: state) : state =
    let (height, speed) = iterate count (uncurry advance) (s.height, s.speed)
    in {steps = s.steps + count, height, speed}

  def summary (s: state) =
    let cells = flatten s.height
    in {steps = s.steps, volume = f32.sum cells / f32.i64 (length cells), peak = f32.maximum cells}
}

type~ state = pond.state
type summary = {steps: i32, volume: f32, peak: f32}

-- | Makes a flat pond of `size` by `size` cells.
entry still (size: i64) : state = pond.still size

-- | Adds a drop at a place whose coordinates are between 0 and 1.
entry add_drop (x: f32) (y: f32) (before: state) : state = pond.drop x y before

-- | Takes `count` steps in time.
entry step (count: i32) (before: state) : state = pond.step count before

-- | Gives the steps so far, the mean height, which never changes, and the greatest.
entry measure (now: state) : summary = pond.summary now
