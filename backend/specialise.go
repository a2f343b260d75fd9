package backend

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend/internal/legalise"
	"github.com/futhgo/futhgo/backend/internal/narrow"
	"github.com/futhgo/futhgo/backend/internal/vectorise"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Specialise makes a kernel of prog ready for a device, a group size and a value
// for each of its statics. It fails, naming the kernel's source line, if the
// kernel needs a feature that the device lacks. It leaves prog as it is, and may
// be called concurrently.
func Specialise(prog *imp.Program, kernel *imp.Kernel, info Info, groupSize int64, statics []int64) (*Specialised, error) {
	if err := checkStatics(kernel, statics); err != nil {
		return nil, err
	}
	return specialise(prog, kernel, info, groupSize, statics, nil)
}

func checkStatics(kernel *imp.Kernel, statics []int64) error {
	if len(statics) != len(kernel.Statics) {
		return fmt.Errorf("kernel %s takes %d statics, not %d", kernel.Name, len(kernel.Statics), len(statics))
	}
	return nil
}

const (
	// narrowLanes of f64 fill the widest register. With twice as many, each operation has another to overlap with.
	narrowLanes = 8
	// mostWideDoubles is how many f64 variables a kernel can have before that gain is lost to spills.
	mostWideDoubles = 80
)

// gainsByWideDoubles reports whether a kernel mostly waits for its own results, in the loops or calls of its lanes.
// One that mostly loads and stores is slower with two registers to a vector.
func gainsByWideDoubles(s *Specialised) bool {
	isLoop := func(stmt imp.Stmt) bool { return imp.Is[*imp.For](stmt) || imp.Is[*imp.Loop](stmt) }
	lanesLoop := imp.ContainsStmt(s.Kernel.Body, func(stmt imp.Stmt) bool {
		loop, ok := stmt.(*imp.For)
		return ok && loop.Independent != nil && imp.ContainsStmt(loop.Body, isLoop)
	})
	locals := slices.Concat(s.Kernel.Locals, list.FlatMap(s.Funs, func(fun *imp.Fun) []imp.Decl { return fun.Locals }))
	return (lanesLoop || len(s.Funs) > 0) && len(list.Filter(locals, func(local imp.Decl) bool { return local.Type == prim.F64 })) <= mostWideDoubles
}

// isNarrowLoop reports whether a statement is a loop for lanes that would leave any further ones empty.
func isNarrowLoop(stmt imp.Stmt) bool {
	loop, isLoop := stmt.(*imp.For)
	if !isLoop || loop.Independent == nil {
		return false
	}
	end, known := loop.To.(*imp.Const)
	return known && end.Value.Int() <= narrowLanes
}

// specialise is given the narrower that made the kernel, or nil.
func specialise(prog *imp.Program, kernel *imp.Kernel, info Info, groupSize int64, statics []int64, narrower *narrow.Narrower) (*Specialised, error) {
	target := info.target()
	target.GroupSize, target.Statics = groupSize, statics
	var guard *narrow.Guard
	if narrower != nil {
		target.Prepare, guard = narrower.Fun, narrower.Guard()
	}
	legal, funs, err := legalise.Kernel(prog, kernel, target)
	needs := legalise.NeedsOf(legal, funs)
	if err == nil {
		err = info.supports(needs)
	}
	if err != nil {
		return nil, InKernel(kernel, err)
	}
	scalar := &Specialised{Kernel: legal, Funs: funs, GroupSize: groupSize, Needs: needs, ProductsHidden: info.HideProducts, guard: guard}
	// A fence means a lock, which one lane would hold while another waits for it.
	if info.Lanes == 0 || needs.Fences {
		return scalar, nil
	}
	vectorised := *scalar
	vectorised.Scalar, vectorised.Lanes = scalar, info.Lanes
	if needs.Float64 && !gainsByWideDoubles(scalar) || imp.ContainsStmt(legal.Body, isNarrowLoop) {
		vectorised.Lanes = min(info.Lanes, narrowLanes)
	}
	vectorised.Kernel, vectorised.Funs = vectorise.Kernel(scalar.Kernel, scalar.Funs, vectorised.Lanes)
	return &vectorised, nil
}

func (info Info) target() legalise.Target {
	return legalise.Target{
		Query:          info.Query,
		Native:         info.Native,
		Workarounds:    info.Workarounds,
		NoSharedLayout: !info.Features.SharedLayout,
		NoInt8:         !info.Features.Int8,
		NoInt16:        !info.Features.Int16,
	}
}

// Verify checks that a kernel is all that Specialised promises for the device. An error is
// a bug in the specialiser, and wraps a *check.Error.
func (s *Specialised) Verify(info Info) error {
	target := info.target()
	if err := check.Specialised(s.Kernel, s.Funs, check.Device{HasType: target.HasType, HasOp: target.HasOp}); err != nil {
		return fmt.Errorf("internal error after specialising: %w", err)
	}
	return nil
}

// InKernel puts a kernel's source line and name before an error.
func InKernel(kernel *imp.Kernel, err error) error {
	return fmt.Errorf("%s: kernel %s: %w", kernel.Pos, kernel.Name, err)
}

// Query answers a question of the imperative IR about the device.
func (info Info) Query(property imp.Property) int64 {
	switch property {
	case imp.IsCPU:
		return int64(prim.BoolValue(info.CPU != info.OtherStrategies).Bits)
	case imp.MaxGroupSize:
		return info.MaxGroupSize
	case imp.MaxSharedBytes:
		return info.MaxSharedBytes
	case imp.MaxBlockBytes:
		return info.MaxBufferBytes
	case imp.VectorLanes:
		return info.Lanes
	case imp.Capacity:
		return info.Capacity
	case imp.HasAtomics64:
		return int64(prim.BoolValue(info.Features.Atomics64).Bits)
	case imp.LockStep:
		return max(info.LockStep, 1)
	case imp.SerialGroups:
		return int64(prim.BoolValue(info.Query(imp.IsCPU) == 1 && info.LockStep <= 1).Bits)
	case imp.FewBuilds:
		return 0
	case imp.SubgroupSize:
		return max(info.SubgroupSize, 1)
	case imp.HasAtomicAddF32:
		return int64(prim.BoolValue(info.Features.AtomicAddF32).Bits)
	case imp.HasAtomicAddF64:
		return int64(prim.BoolValue(info.Features.AtomicAddF64).Bits)
	}
	panic(fmt.Sprintf("backend: no answer to the query %v", property))
}

func (info Info) supports(needs legalise.Needs) error {
	for _, feature := range []struct {
		needed, present bool
		name            string
	}{
		{needs.Int64, info.Features.Int64, "64-bit integers"},
		{needs.Float64, info.Features.Float64, "64-bit floats (f64)"},
		{needs.Atomics64, info.Features.Atomics64, "64-bit atomics"},
	} {
		if feature.needed && !feature.present {
			return fmt.Errorf("needs %s, which the device %q does not have; `futhgo devices` lists what each has", feature.name, info.Name)
		}
	}
	return nil
}

// CheckLimits fails if a kernel's groups are beyond the device. Drivers need not check
// that, and may crash.
func (info Info) CheckLimits(s *Specialised) error {
	switch bytes := s.SharedBytes(); {
	case s.GroupSize < 1 || s.GroupSize > info.MaxGroupSize:
		return InKernel(s.Kernel, fmt.Errorf("a group cannot have %d threads, as %q allows from 1 to %d", s.GroupSize, info.Name, info.MaxGroupSize))
	case bytes > info.MaxSharedBytes:
		return InKernel(s.Kernel, fmt.Errorf("needs %d bytes of shared memory, and %q has %d", bytes, info.Name, info.MaxSharedBytes))
	}
	return nil
}

// Arena is the Block of an Address in the arena. No variable has this name.
const Arena = legalise.Arena

// ArenaBytes is the size of the kernel's arena, or zero.
func (s *Specialised) ArenaBytes() int64 {
	if s.Kernel.ArenaBytes == nil {
		return 0
	}
	return s.Kernel.ArenaBytes.(*imp.Const).Value.Int()
}

// SharedBytes is the total size of the kernel's arena and other shared blocks.
func (s *Specialised) SharedBytes() int64 {
	total := s.ArenaBytes()
	for _, local := range s.Kernel.Locals {
		if local.Space == imp.Shared {
			total += local.Count.(*imp.Const).Value.Int() * int64(local.Type.Size())
		}
	}
	return total
}
