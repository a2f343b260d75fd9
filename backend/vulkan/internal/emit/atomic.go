package emit

import (
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
)

var atomics = [...]struct{ signed, unsigned spirv.Op }{
	imp.AtomicAdd:             {spirv.AtomicIAdd, spirv.AtomicIAdd},
	imp.AtomicMin:             {spirv.AtomicSMin, spirv.AtomicUMin},
	imp.AtomicMax:             {spirv.AtomicSMax, spirv.AtomicUMax},
	imp.AtomicAnd:             {spirv.AtomicAnd, spirv.AtomicAnd},
	imp.AtomicOr:              {spirv.AtomicOr, spirv.AtomicOr},
	imp.AtomicXor:             {spirv.AtomicXor, spirv.AtomicXor},
	imp.AtomicExchange:        {spirv.AtomicExchange, spirv.AtomicExchange},
	imp.AtomicCompareExchange: {spirv.AtomicCompareExchange, spirv.AtomicCompareExchange},
}

func (f *function) atomic(s *imp.Atomic) {
	var old spirv.ID
	switch {
	case s.Op == imp.AtomicStore:
		f.code.AtomicStore(f.pointer(s.At), f.expr(s.Value))
	case s.Op == imp.AtomicLoad:
		old = f.code.Atomic(spirv.AtomicLoad, f.pointer(s.At))
	case s.At.Type.IsFloat():
		old = f.code.AtomicAddFloat(f.deviceAddress(s.At), s.At.Type.Bits(), f.expr(s.Value))
	default:
		op := atomics[s.Op].unsigned
		if s.At.Type.IsSigned() {
			op = atomics[s.Op].signed
		}
		values := []spirv.ID{f.expr(s.Value)}
		if s.Op == imp.AtomicCompareExchange {
			values = append(values, f.expr(s.Expected))
		}
		old = f.code.Atomic(op, f.pointer(s.At), values...)
	}
	if s.Old != 0 {
		f.assign(s.Old, old)
	}
}
