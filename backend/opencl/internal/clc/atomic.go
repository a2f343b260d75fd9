package clc

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

var atomicNames = [...]string{
	imp.AtomicAdd: "add", imp.AtomicMin: "min", imp.AtomicMax: "max", imp.AtomicAnd: "and", imp.AtomicOr: "or",
	imp.AtomicXor: "xor", imp.AtomicExchange: "xchg", imp.AtomicCompareExchange: "cmpxchg",
	imp.AtomicLoad: "or", imp.AtomicStore: "xchg",
}

const atomicRead = `// OpenCL 1.2 has no atomic load. On these GPUs a volatile one is, and it does not queue as an update does.
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define atomic_read(at, T) (*(volatile T *)(at))
#else
#define atomic_read(at, T) atomic_or(at, 0)
#endif`

// atomicAddFloat is for NVIDIA's driver, the only one that is said to have the feature.
const atomicAddFloat = `static %[1]s atomic_add_%[2]v(volatile __global %[1]s *at, %[1]s value) {
  %[1]s old;
  asm volatile("atom.global.add.%[2]v %%0, [%%1], %%2;" : "=%[3]s"(old) : "l"(at), "%[3]s"(value) : "memory");
  return old;
}`

func (f *function) atomic(s *imp.Atomic) {
	call := f.atomicCall(s)
	if s.Old != 0 {
		call = f.vars[s.Old].name + " = " + call
	}
	f.line("%s;", call)
}

func (f *function) atomicCall(s *imp.Atomic) string {
	t, at := s.At.Type, "&"+f.element(s.At)
	typeName, space := f.typeName(t), spaceNames[f.vars[s.At.Block].Space]
	if t.IsFloat() {
		register := "f"
		if t == prim.F64 {
			register = "d"
		}
		return fmt.Sprintf("%s(%s, %s)", f.helper("atomic_add_"+t.String(), atomicAddFloat, typeName, t, register), at, f.expr(s.Value))
	}
	prefix := "atomic_"
	if t.Bits() == 64 {
		prefix = "atom_"
		f.enable("cl_khr_int64_base_atomics")
		f.enable("cl_khr_int64_extended_atomics")
	}
	params := []string{fmt.Sprintf("volatile %s %s *", space, typeName), typeName}
	if s.Op == imp.AtomicCompareExchange {
		params = append(params, typeName)
	}
	name := f.builtin(effectful, typeName, prefix+atomicNames[s.Op], params...)
	switch s.Op {
	case imp.AtomicLoad:
		return fmt.Sprintf("%s(%s, %s %s)", f.helper("atomic_read", atomicRead), at, space, typeName)
	case imp.AtomicCompareExchange:
		return fmt.Sprintf("%s(%s, %s, %s)", name, at, f.expr(s.Expected), f.expr(s.Value))
	default:
		return fmt.Sprintf("%s(%s, %s)", name, at, f.expr(s.Value))
	}
}
