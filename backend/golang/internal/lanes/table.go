package lanes

import (
	"maps"
	"math/bits"
	"sync"

	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/prim"
)

// loopFor returns nil if no loop is written for an instruction.
func loopFor(in *bytecode.Instruction) func(*operands) {
	if in.Op == 0 {
		return loopsByType()[in.From].conversions[in.Result]
	}
	return loopsByType()[in.From].operators[in.Op]
}

type operators = map[prim.Op]func(*operands)

// loops are those for operands of one type.
type loops struct {
	operators   operators
	conversions map[prim.Type]func(*operands)
}

var loopsByType = sync.OnceValue(func() map[prim.Type]loops {
	bools := integerLoops[uint8, uint8]()
	bools.operators[prim.Not] = withBits[uint8](1, 1)
	u32, u64 := integerLoops[uint32, uint32](), integerLoops[uint64, uint64]()
	u32.operators[prim.MulHi] = pairwise(func(x, y uint32) uint32 { high, _ := bits.Mul32(x, y); return high })
	u64.operators[prim.MulHi] = pairwise(func(x, y uint64) uint64 { high, _ := bits.Mul64(x, y); return high })
	return map[prim.Type]loops{
		prim.Bool: bools,
		prim.I8:   integerLoops[int8, uint8](), prim.U8: integerLoops[uint8, uint8](),
		prim.I16: integerLoops[int16, uint16](), prim.U16: integerLoops[uint16, uint16](),
		prim.I32: integerLoops[int32, uint32](), prim.U32: u32,
		prim.I64: integerLoops[int64, uint64](), prim.U64: u64,
		prim.F32: floatLoops[float32, uint32](), prim.F64: floatLoops[float64, uint64](),
	}
})

// numberLoops adds those that all types have. Bits is the unsigned type as wide as T.
func numberLoops[T number, Bits unsigned](own operators) loops {
	maps.Copy(own, operators{prim.Lt: less[T], prim.Le: lessOrEqual[T], prim.Select: choose[Bits]})
	return loops{own, map[prim.Type]func(*operands){
		prim.I8: convert[T, int8], prim.U8: convert[T, int8], prim.I16: convert[T, int16], prim.U16: convert[T, int16],
		prim.I32: convert[T, int32], prim.U32: convert[T, int32], prim.I64: convert[T, int64], prim.U64: convert[T, int64],
		prim.F32: convert[T, float32], prim.F64: convert[T, float64],
	}}
}

func integerLoops[T integer, Bits unsigned]() loops {
	return numberLoops[T, Bits](operators{
		prim.Add: add[Bits], prim.Sub: subtract[Bits], prim.Mul: multiply[Bits], prim.Neg: negate[Bits],
		prim.Quot: pairwise(quotient[T]), prim.Rem: pairwise(remainder[T]),
		prim.And: and[Bits], prim.Or: or[Bits], prim.Xor: xor[Bits], prim.Not: withBits(^Bits(0), ^Bits(0)),
		prim.Shl: shiftLeft[Bits], prim.Shr: shiftRight[T], prim.Min: minimum[T], prim.Max: maximum[T],
		prim.Eq: equal[Bits], prim.Ne: notEqual[Bits],
		prim.Abs:      unary(func(x T) T { return x * (1 - 2*T(bit(x < 0))) }),
		prim.PopCount: unary(func(x Bits) int32 { return int32(bits.OnesCount64(uint64(x))) }),
	})
}

func floatLoops[T float, Bits unsigned]() loops {
	magnitude := ^Bits(0) >> 1
	own := operators{}
	for _, op := range prim.Ops() {
		if f := op.Function(); f != nil {
			own[op] = unary(func(x T) T { return T(f(float64(x))) })
		}
	}
	maps.Copy(own, operators{
		prim.Add: add[T], prim.Sub: subtract[T], prim.Mul: multiply[T], prim.Div: divide[T], prim.Mad: multiplyAdd[T], prim.Sqrt: root[T],
		prim.Neg: withBits(^Bits(0), ^magnitude), prim.Abs: withBits(magnitude, 0),
		prim.Min: pairwise(floatMinimum[T]), prim.Max: pairwise(floatMaximum[T]),
		prim.Eq: equal[T], prim.Ne: notEqual[T], prim.IsNaN: unary(isNaN[T]), prim.IsInf: unary(isInf[T]),
	})
	return numberLoops[T, Bits](own)
}
