package prim

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomRange returns an interval of t, and values in it. Its ends are often where
// arithmetic changes: near zero, a power of two or an end of the type.
func randomRange(t Type, random *rand.Rand) (Interval, []Value) {
	if t == Bool {
		x := [...]Interval{{0, 0}, {0, 1}, {1, 1}}[random.IntN(3)]
		return x, []Value{IntValue(t, x.Lo), IntValue(t, x.Hi)}
	}
	end := func() int64 {
		anchors := [...]int64{0, 0, 1 << random.IntN(t.Bits()), -1 << random.IntN(t.Bits()), t.Interval().Lo, random.Int64() >> random.IntN(64)}
		return IntValue(t, anchors[random.IntN(len(anchors))]+random.Int64N(7)-3).Int()
	}
	x := Point(end())
	if random.IntN(5) > 0 {
		x = x.Union(Point(end()))
	}
	inner := x.Lo + int64(random.Uint64N(max(uint64(x.Hi-x.Lo), 1)))
	var values []Value
	for _, n := range []int64{x.Lo, x.Lo + 1, x.Hi - 1, x.Hi, inner, -1, 0, 1} {
		if x.Contains(n) {
			values = append(values, IntValue(t, n))
		}
	}
	return x, values
}

var boundedTypes = []Type{Bool, I8, I16, I32, I64, U8, U16, U32, U64}

func TestEvalIntervalHoldsEveryResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, typ := range boundedTypes {
		for _, op := range slices.DeleteFunc(Ops(), func(op Op) bool { return !op.Accepts(typ) }) {
			for range 1000 {
				ranges, choices := make([]Interval, op.Arity()), make([][]Value, op.Arity())
				for i := range ranges {
					ranges[i], choices[i] = randomRange(op.Operand(typ, i), random)
				}
				bound := EvalInterval(op, typ, ranges...)
				if !bound.Within(op.Result(typ).Interval()) {
					t.Fatalf("%v.%v%v is %v, which is outside its type", op, typ, ranges, bound)
				}
				args := make([]Value, op.Arity())
				for range 20 {
					for i, values := range choices {
						args[i] = values[random.IntN(len(values))]
					}
					if got := Eval(op, typ, args...); !bound.Contains(got.Int()) {
						t.Fatalf("%v%v is %v, but %v gives %v", op, args, got, ranges, bound)
					}
				}
			}
		}
	}
}

func TestConvertIntervalHoldsEveryResult(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		from, to := boundedTypes[random.IntN(len(boundedTypes))], boundedTypes[random.IntN(len(boundedTypes))]
		x, values := randomRange(from, random)
		for _, v := range values {
			if bound := ConvertInterval(to, from, x); !bound.Contains(Convert(to, v).Int()) {
				t.Fatalf("%v as %v is outside %v, which %v gives", v, to, bound, x)
			}
		}
	}
}

func TestNeverWrapsAndAssumeAtMost(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	exactly := map[Op]func(z, x, y *big.Int) *big.Int{Add: (*big.Int).Add, Sub: (*big.Int).Sub, Mul: (*big.Int).Mul}
	for range 5000 {
		typ, gap := boundedTypes[1+random.IntN(8)], random.Int64N(5)-2
		x, xs := randomRange(typ, random)
		y, ys := randomRange(typ, random)
		lower, upper := AssumeAtMost(x, y, gap)
		for _, a := range xs {
			for _, b := range ys {
				bigA, bigB := big.NewInt(a.Int()), big.NewInt(b.Int())
				for op, exact := range exactly {
					if NeverWraps(op, typ, x, y) && exact(new(big.Int), bigA, bigB).Cmp(big.NewInt(Eval(op, typ, a, b).Int())) != 0 {
						t.Fatalf("%v of %v and %v wraps, in %v and %v", op, a, b, x, y)
					}
				}
				if holds := bigA.Add(bigA, big.NewInt(gap)).Cmp(bigB) <= 0; holds && (!lower.Contains(a.Int()) || !upper.Contains(b.Int())) {
					t.Fatalf("%v + %d <= %v, but %v and %v became %v and %v", a, gap, b, x, y, lower, upper)
				}
			}
		}
	}
}

// The whole type is always a sound answer, so these show that the answers are of use.
func TestIntervalsAreTight(t *testing.T) {
	for _, c := range []struct {
		op   Op
		t    Type
		args []Interval
		want Interval
	}{
		{Add, I8, []Interval{{0, 100}, {-3, 27}}, Interval{-3, 127}},
		{Add, I8, []Interval{{0, 100}, {-3, 28}}, Interval{-128, 127}},
		{Sub, I64, []Interval{{-5, -1}, {math.MinInt64, 0}}, Interval{-5, math.MaxInt64}},
		{Mul, I32, []Interval{{-2, 3}, {-5, 4}}, Interval{-15, 12}},
		{Div, I64, []Interval{{-7, 100}, {2, 9}}, Interval{-4, 50}},
		{Mod, I64, []Interval{unbounded, {0, 10}}, Interval{0, 9}},
		{Rem, I32, []Interval{{-50, 50}, {1, 10}}, Interval{-9, 9}},
		{And, I64, []Interval{unbounded, Point(255)}, Interval{0, 255}},
		{Not, U8, []Interval{{0, 5}}, Interval{250, 255}},
		{Abs, I32, []Interval{{-9, 5}}, Interval{0, 9}},
		{Shl, U32, []Interval{{1, 3}, {0, 4}}, Interval{1, 48}},
		{Shr, U64, []Interval{unbounded, Point(60)}, Interval{0, 15}},
		{Lt, I64, []Interval{{-1, 3}, {4, 9}}, Point(1)},
		{Lt, U64, []Interval{{-1, 3}, {4, 9}}, Interval{0, 1}},
		{Or, Bool, []Interval{{0, 1}, Point(1)}, Point(1)},
	} {
		if got := EvalInterval(c.op, c.t, c.args...); got != c.want {
			t.Errorf("%v.%v%v is %v, want %v", c.op, c.t, c.args, got, c.want)
		}
	}
	if a, b := AssumeAtMost(Interval{2, 100}, Interval{0, 10}, 1); a != (Interval{2, 9}) || b != (Interval{3, 10}) {
		t.Errorf("assuming a < b gives %v and %v", a, b)
	}
}
