package narrow

import (
	"math"
	"math/bits"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Launch is what a kernel can be narrowed for.
type Launch struct {
	Groups int64
	// Scalars has the bits of the arguments, by position. A block's are ignored.
	Scalars []uint64
	// MostBytes is the size of the largest block.
	MostBytes int64
}

// assumable are the ranges that a size can be assumed to have. A launch gets the
// first that holds, and they are few and wide so that a kernel is seldom built
// twice. The first leave room for a sum of eight sizes, and the others for two.
var assumable = [...]prim.Interval{
	{Hi: 1<<28 - 1}, {Lo: 1 - 1<<28, Hi: 1<<28 - 1},
	{Hi: 1<<30 - 1}, {Lo: 1 - 1<<30, Hi: 1<<30 - 1},
}

func assume(n int64) (prim.Interval, bool) {
	for _, s := range assumable {
		if s.Contains(n) {
			return s, true
		}
	}
	return prim.I64.Interval(), false
}

// smallBytes is the largest block in which an i32 reaches every byte.
const smallBytes = math.MaxInt32

// Guard is all that a narrowed kernel assumes of its launches.
type Guard struct {
	mostGroups  int64
	smallBlocks bool
	bounds      []bound
	divisors    []divisor
}

// bound is assumed of the i64 argument at a position.
type bound struct {
	position int
	interval prim.Interval
}

// divisor is assumed to be positive, and to be below the top bit of its width. The
// kernel has two more parameters for it.
type divisor struct {
	// value is an i64, and names each parameter by its position.
	value imp.Expr
	width int
	// multiplier is unsigned, of that width, and shift is a u32.
	multiplier, shift build.Value
}

// Admits reports whether the kernel is right for a launch.
func (g *Guard) Admits(launch Launch) bool {
	if launch.Groups > g.mostGroups || g.smallBlocks && launch.MostBytes > smallBytes {
		return false
	}
	for _, b := range g.bounds {
		if !b.interval.Contains(int64(launch.Scalars[b.position])) {
			return false
		}
	}
	return list.All(g.divisors, func(d divisor) bool { return d.suits(launch.Scalars) })
}

func (d divisor) suits(scalars []uint64) bool {
	n := evaluate(d.value, prim.I64, scalars).Int()
	return n > 0 && (d.width == 64 || n <= math.MaxInt32)
}

// Extend appends to the scalars of an admitted launch those of the parameters that
// the kernel has gained.
func (g *Guard) Extend(scalars []uint64) []uint64 {
	for _, d := range g.divisors {
		multiplier, shift := reciprocal(evaluate(d.value, prim.I64, scalars).Bits, d.width)
		scalars = append(scalars, multiplier, shift)
	}
	return scalars
}

// reciprocal returns m and s such that x / d is (x + m x / 2^width) / 2^s for every
// x below 2^width, with each division rounded down: Granlund and Montgomery,
// "Division by invariant integers using multiplication", section 4.
func reciprocal(d uint64, width int) (multiplier, shift uint64) {
	shift = uint64(bits.Len64(d - 1))
	excess := 1<<shift - d
	multiplier, _ = bits.Div64(excess>>(64-width), excess<<width, d)
	return multiplier + 1, shift
}

// evaluate computes what invariant returned. A parameter has the type t.
func evaluate(expr imp.Expr, t prim.Type, scalars []uint64) prim.Value {
	switch e := expr.(type) { // partial
	case *imp.Ref:
		return prim.FromBits(t, scalars[e.Var])
	case *imp.Convert:
		return prim.Convert(e.To, evaluate(e.Value, e.From, scalars))
	case *imp.Apply:
		var args [3]prim.Value
		for i, arg := range e.Args {
			args[i] = evaluate(arg, e.Op.Operand(e.Type, i), scalars)
		}
		return prim.Eval(e.Op, e.Type, args[:len(e.Args)]...)
	}
	return expr.(*imp.Const).Value
}
