package mathlib

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/futhgo/futhgo/ir/prim"
)

// NearTies returns operands for which the result of Div or Sqrt is as near as can be to halfway
// between two floats. An approximation, however good, rounds about half of them the wrong way.
func NearTies(op prim.Op, t prim.Type) (operands [][2]float64) {
	const count = 256
	precision := map[prim.Type]uint{prim.F32: 24, prim.F64: 53}[t]
	random, modulus := rand.New(rand.NewPCG(0, 0)), new(big.Int).Lsh(big.NewInt(2), precision)
	for len(operands) < count {
		if op == prim.Sqrt {
			// The root of 1 + e is just below 1 + e/2.
			e := math.Ldexp(float64(len(operands)+1), -int(precision))
			operands = append(operands, [2]float64{1 + 2*e}, [2]float64{1 - e})
			continue
		}
		// If tie * y = x * modulus + off, where the tie is odd and has one digit too many, then x / y is almost a tie.
		y, off := big.NewInt(random.Int64N(1<<(precision-1))|1<<(precision-1)|1), big.NewInt(2*random.Int64N(2)-1)
		tie := new(big.Int).ModInverse(y, modulus)
		if tie.Mul(tie, off).Mod(tie, modulus); tie.Bit(int(precision)) == 1 {
			x := tie.Mul(tie, y).Sub(tie, off).Div(tie, modulus)
			operands = append(operands, [2]float64{float64(x.Int64()), float64(y.Int64())})
		}
	}
	return operands
}
