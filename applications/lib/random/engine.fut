-- | Generators of random bits, and adaptors that make new ones of them.

module type engine = {
  module word: integral
  type state
  val seed : i64 -> state
  val next : state -> (state, word.t)
  val greatest : word.t
}

-- | Spreads neighbouring seeds over all 64 bits.
def scramble (seed: i64) : u64 =
  let mix shift factor (z: u64) = (z ^ (z >> shift)) * factor
  in (u64.i64 seed + 1) * 0x9e3779b97f4a7c15 |> mix 30 0xbf58476d1ce4e5b9 |> mix 27 0x94d049bb133111eb |> mix 31 1

module congruential (W: integral) (P: {val factor : W.t val modulus : W.t}) : engine with word.t = W.t = {
  module word = W
  type state = W.t

  def greatest = W.(P.modulus - i32 1)
  def seed n = W.(u64 (scramble n) % greatest + i32 1)

  def next x =
    let x = W.(P.factor * x % P.modulus)
    in (x, x)
}

module lehmer = congruential u64 {
  def factor = 48271u64
  def modulus = 2147483647u64
}

module xorshift : engine with word.t = u64 = {
  module word = u64
  type state = {older: u64, newer: u64}

  def greatest = u64.highest
  def seed n = {older = scramble n, newer = scramble (-n - 2)}

  def next ({older, newer}: state) =
    let x = older ^ (older << 23)
    let x = x ^ newer ^ (x >> 17) ^ (newer >> 26)
    in ({older = newer, newer = x}, x + newer)
}

-- | Throws away some numbers before each one that it gives.
module skipping (P: {val skipped : i32}) (E: engine) : engine with word.t = E.word.t = {
  open E
  def next state = E.next (iterate P.skipped (E.next >-> (.0)) state)
}

-- | Gives the numbers in another order, from a table that each one picks the next of.
module shuffled (P: {val size : i64}) (E: engine) : engine with word.t = E.word.t = {
  module word = E.word
  type state = (E.state, word.t, [P.size]word.t)

  def greatest = E.greatest

  def seed n : state =
    let (state, table) =
      loop (state, table) = (E.seed n, replicate P.size greatest) for i < P.size do
        let (state, x) = E.next state
        in (state, table with [i] = x)
    in (state, table[0], table)

  def next ((state, previous, table): state) : (state, word.t) =
    let i = word.(to_i64 (previous % i64 P.size))
    let (state, x) = E.next state
    in ((state, table[i], copy table with [i] = x), table[i])
}
