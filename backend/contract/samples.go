package contract

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/futhgo/futhgo/ir/prim"
)

// rows is the number of operand tuples that an operator is tried on: every pair
// of its type's edge cases, and then random ones.
const rows = 8192

func edgeCases(t prim.Type) (cases []prim.Value) {
	switch {
	case t == prim.Bool:
		return []prim.Value{prim.BoolValue(false), prim.BoolValue(true)}
	case t.IsInt():
		width := int64(t.Bits())
		lowest := int64(-1) << (width - 1)
		// The last four are near ties when rounded to f16, f32 and f64.
		for _, n := range []int64{0, 1, 2, 3, 7, 10, width - 1, width, width + 1, 100, lowest, lowest + 1, 1 << (width / 2),
			2049, 65519, 1<<24 + 1, 1<<60 + 1<<36 + 1} {
			cases = append(cases, prim.IntValue(t, n), prim.IntValue(t, -n))
		}
		return cases
	}
	infinity := prim.FloatValue(t, math.Inf(1)).Bits
	for _, bits := range []uint64{1, infinity - 1, infinity & -infinity, infinity&-infinity - 1} {
		cases = append(cases, prim.FromBits(t, bits), prim.Eval(prim.Neg, t, prim.FromBits(t, bits)))
	}
	// The second line is where integer types end, and the third is at or near ties when rounded to f16.
	for _, x := range []float64{0, 0.001, 0.3, 0.5, 1, 1.5, 2, 2.5, 3, 10, 127.9, 1000, math.Inf(1),
		1<<31 - 0.5, 1<<31 + 0.5, 3e9, 1<<32 - 0.5, 1 << 63, 1<<64 + 1<<62 + 1<<12,
		65520, 0x1p-25, 1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-40} {
		cases = append(cases, prim.FloatValue(t, x), prim.FloatValue(t, -x))
	}
	return append(cases, prim.FloatValue(t, math.NaN()))
}

func randomValue(t prim.Type, random *rand.Rand) prim.Value {
	switch {
	case t == prim.Bool:
		return prim.BoolValue(random.IntN(2) == 0)
	case t.IsInt():
		return prim.IntValue(t, int64(random.Uint64())>>(64-1-random.IntN(t.Bits())))
	case random.IntN(8) == 0:
		return denormal(t, random)
	case random.IntN(8) == 0:
		// The exponential of such a number is a denormal.
		return prim.Eval(prim.Log, t, prim.Eval(prim.Abs, t, denormal(t, random)))
	case random.IntN(3) == 0:
		return prim.FromBits(t, random.Uint64())
	default:
		return prim.FloatValue(t, math.Ldexp(random.NormFloat64(), random.IntN(12)-6))
	}
}

// denormal has either sign, and any number of digits.
func denormal(t prim.Type, random *rand.Rand) prim.Value {
	infinity := prim.FloatValue(t, math.Inf(1)).Bits
	fractionBits := bits.TrailingZeros64(infinity)
	return prim.FromBits(t, random.Uint64()>>(63-random.IntN(fractionBits))|random.Uint64N(2)<<(t.Bits()-1))
}

// column returns the values that an operand of a type takes in one position.
func column(t prim.Type, position int) []prim.Value {
	edges := edgeCases(t)
	random := rand.New(rand.NewPCG(uint64(t), uint64(position)))
	values := make([]prim.Value, rows)
	for row := range values {
		switch {
		case row >= len(edges)*len(edges):
			values[row] = randomValue(t, random)
		case position == 0:
			values[row] = edges[row%len(edges)]
		case position == 1:
			values[row] = edges[row/len(edges)]
		default:
			values[row] = edges[random.IntN(len(edges))]
		}
	}
	return values
}
