package clc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// atomicNames has an operation's name in OpenCL C 1.2, and that in 2.0 and later.
var atomicNames = [...]struct{ legacy, explicit string }{
	imp.AtomicAdd: {"add", "fetch_add"}, imp.AtomicMin: {"min", "fetch_min"}, imp.AtomicMax: {"max", "fetch_max"},
	imp.AtomicAnd: {"and", "fetch_and"}, imp.AtomicOr: {"or", "fetch_or"}, imp.AtomicXor: {"xor", "fetch_xor"},
	imp.AtomicExchange: {"xchg", "exchange"}, imp.AtomicCompareExchange: {"cmpxchg", "compare_exchange_strong"},
	imp.AtomicLoad: {"or", "load"}, imp.AtomicStore: {"xchg", "store"},
}

const deviceScope = `// The atomics and fences of OpenCL C 1.2 need reach no further than the group.
#if __OPENCL_C_VERSION__ == 200 || __OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_atomic_scope_device)
#define DEVICE_SCOPE
#endif`

const atomicRead = `// OpenCL 1.2 has no atomic load. On these GPUs a volatile one is, and it does not queue as an update does.
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define atomic_read(at, T) (*(volatile T *)(at))
#else
#define atomic_read(at, T) atomic_or(at, 0)
#endif`

const deviceAtomic = `static inline %[1]s %[2]s(volatile __global %[1]s *at%[3]s) {
#ifdef DEVICE_SCOPE
  %[4]s;
#else
  return %[5]s;
#endif
}`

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
	t, space, args := s.At.Type, f.vars[s.At.Block].Space, []string{"&" + f.element(s.At)}
	if s.Op == imp.AtomicCompareExchange {
		args = append(args, f.expr(s.Expected))
	}
	if s.Op != imp.AtomicLoad {
		args = append(args, f.expr(s.Value))
	}
	switch {
	case t.IsFloat():
		return callOf(f.floatAtomic(t), args...)
	case space == imp.Device:
		return callOf(f.deviceAtomic(s.Op, t), args...)
	default:
		return f.legacyAtomic(s.Op, t, spaceNames[space], args...)
	}
}

func callOf(name string, args ...string) string { return name + "(" + strings.Join(args, ", ") + ")" }

// floatAtomic names the function that adds to a float in device memory.
func (p *Program) floatAtomic(t prim.Type) string {
	register := "f"
	if t == prim.F64 {
		register = "d"
	}
	float, bits := p.typeName(t), p.typeName(t.Unsigned())
	return p.helper("atomic_add_"+t.String(), atomicAddFloat,
		float, t, register, bits, p.deviceAtomic(imp.AtomicCompareExchange, t.Unsigned()), p.bitcast(float), p.bitcast(bits))
}

// deviceAtomic names the function for an operation on an integer that all groups can reach.
func (p *Program) deviceAtomic(op imp.AtomicOp, t prim.Type) string {
	typeName := p.typeName(t)
	explicit := func(args ...string) string {
		at := fmt.Sprintf("(volatile __global atomic_%s *)at", typeName)
		return callOf("atomic_"+atomicNames[op].explicit+"_explicit", slices.Concat([]string{at}, args, []string{"memory_order_relaxed", "memory_scope_device"})...)
	}
	var params []string
	var scoped string
	switch op {
	case imp.AtomicLoad:
		scoped = "return " + explicit()
	case imp.AtomicStore:
		params, scoped = []string{"value"}, explicit("value")+";\n  return value"
	case imp.AtomicCompareExchange:
		params, scoped = []string{"expected", "value"}, explicit("&expected", "value", "memory_order_relaxed")+";\n  return expected"
	default:
		params, scoped = []string{"value"}, "return "+explicit("value")
	}
	declared := strings.Join(append([]string{""}, params...), ", "+typeName+" ")
	legacy := p.legacyAtomic(op, t, spaceNames[imp.Device], append([]string{"at"}, params...)...)
	name := fmt.Sprintf("device_%s_%v", atomicNames[op].explicit, t)
	p.helper("DEVICE_SCOPE", deviceScope)
	return p.helper(name, deviceAtomic, typeName, name, declared, scoped, legacy)
}

// legacyAtomic calls OpenCL C 1.2's function for an operation on integers in an address space.
func (p *Program) legacyAtomic(op imp.AtomicOp, t prim.Type, space string, args ...string) string {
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
	name := p.builtin(effectful, typeName, prefix+atomicNames[op].legacy, params...)
	if op == imp.AtomicLoad {
		return callOf(p.helper("atomic_read", atomicRead), args[0], space+" "+typeName)
	}
	return callOf(name, args...)
}
