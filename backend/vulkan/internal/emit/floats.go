package emit

import (
	"math"

	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// avoidFault emits the float operators that lavapipe gets wrong, in a way that is
// right and cheap on any device. For all others it emits nothing and returns zero.
func (f *function) avoidFault(e *imp.Apply) spirv.ID {
	switch t := e.Type; {
	case e.Op == prim.Trunc && t == prim.F64:
		x := f.expr(e.Args[0])
		negative := f.apply(prim.Lt, t, x, f.float(t, 0))
		return f.apply(prim.Select, t, negative, f.apply(prim.Ceil, t, x), f.apply(prim.Floor, t, x))
	case e.Op == prim.Round && t == prim.F64:
		return f.roundDouble(f.expr(e.Args[0]))
	default:
		return 0
	}
}

func (f *function) float(t prim.Type, x float64) spirv.ID { return f.constant(prim.FloatValue(t, x)) }

// hiddenZero is a u32: the sign bit of the first group's number, which is never set.
func (f *function) hiddenZero() spirv.ID {
	return f.apply(prim.Shr, prim.U32, f.pushConstant(0, 32), f.module.Word(31))
}

// roundDouble lets an addition do the rounding: from 2^52 up, an f64 has no fraction.
func (f *function) roundDouble(x spirv.ID) spirv.ID {
	const t, bits = prim.F64, prim.U64
	size, whole := f.apply(prim.Abs, t, x), f.float(t, 0x1p52)
	rounded := f.apply(prim.Sub, t, f.apply(prim.Add, t, size, whole), whole)
	sign := f.apply(prim.And, bits, f.bitcast(t, bits, x), f.constant(prim.IntValue(bits, math.MinInt64)))
	signed := f.bitcast(bits, t, f.apply(prim.Or, bits, f.bitcast(t, bits, rounded), sign))
	return f.apply(prim.Select, t, f.apply(prim.Lt, t, size, whole), signed, x)
}
