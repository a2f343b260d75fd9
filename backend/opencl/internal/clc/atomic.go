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

// atomicAddFloat has an instruction only on NVIDIA's driver, the one that is said to have the feature.
const atomicAddFloat = `static %[1]s atomic_add_%[2]v(volatile __global %[1]s *at, %[1]s value) {
  %[1]s old;
#if defined(__NV_CL_C_VERSION) && !defined(PORTABLE)
  __asm__ volatile("atom.global.add.%[2]v %%0, [%%1], %%2;" : "=%[3]s"(old) : "l"(at), "%[3]s"(value) : "memory");
#else
  %[4]s expected, found = 0;
  do {
    expected = found;
    old = %[6]s(expected);
    found = %[5]s((volatile __global %[4]s *)at, expected, %[7]s(old + value));
  } while (found != expected);
#endif
  return old;
}`

func (f *function) atomicCall(s *imp.Atomic) string {
	t, at := s.At.Type, "&"+f.element(s.At)
	typeName, space := f.typeName(t), spaceNames[f.vars[s.At.Block].Space]
	if t.IsFloat() {
		register := "f"
		if t == prim.F64 {
			register = "d"
		}
		bits := t.Unsigned()
		add := f.helper("atomic_add_"+t.String(), atomicAddFloat,
			typeName, t, register, f.typeName(bits), f.atomicBuiltin(imp.AtomicCompareExchange, bits, space), f.bitcast(typeName), f.bitcast(f.typeName(bits)))
		return fmt.Sprintf("%s(%s, %s)", add, at, f.expr(s.Value))
	}
	name := f.atomicBuiltin(s.Op, t, space)
	switch s.Op {
	case imp.AtomicLoad:
		return fmt.Sprintf("%s(%s, %s %s)", f.helper("atomic_read", atomicRead), at, space, typeName)
	case imp.AtomicCompareExchange:
		return fmt.Sprintf("%s(%s, %s, %s)", name, at, f.expr(s.Expected), f.expr(s.Value))
	default:
		return fmt.Sprintf("%s(%s, %s)", name, at, f.expr(s.Value))
	}
}

// atomicBuiltin names the function for an operation on integers in an address space.
func (p *Program) atomicBuiltin(op imp.AtomicOp, t prim.Type, space string) string {
	typeName := p.typeName(t)
	prefix := "atomic_"
	if t.Bits() == 64 {
		prefix = "atom_"
		p.enable("cl_khr_int64_base_atomics")
		p.enable("cl_khr_int64_extended_atomics")
	}
	params := []string{fmt.Sprintf("volatile %s %s *", space, typeName), typeName}
	if op == imp.AtomicCompareExchange {
		params = append(params, typeName)
	}
	return p.builtin(effectful, typeName, prefix+atomicNames[op], params...)
}
