package host

import (
	"math/bits"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A generalKernel is a kernel as a warm context builds it, so that a few builds serve all sizes. It takes the offsets
// in its arena as arguments, and the arena's size is rounded up. A last argument can make a launch idle.
type generalKernel struct {
	code *imp.Kernel
	// passed tells which statics of the original have become parameters.
	passed []bool
	// arena is the remaining static that is the arena's size, or negative.
	arena int
	rooms []room
	args  []backend.Arg
}

func generalise(source *imp.Kernel) *generalKernel {
	offsets, sizes, last := map[imp.Name]bool{}, map[imp.Name]bool{}, imp.Name(0)
	for _, local := range source.Locals {
		(&imp.Walker{OnUse: func(name imp.Name) { offsets[name] = true }}).Expr(local.Offset)
		(&imp.Walker{OnUse: func(name imp.Name) { sizes[name] = true }}).ExprList([]imp.Expr{local.Count, source.ArenaBytes})
	}
	(&imp.Walker{OnDef: func(name imp.Name) { last = max(last, name) }}).Kernel(source)

	code := *source
	code.Params, code.Statics = slices.Clone(source.Params), nil
	g := &generalKernel{code: &code, arena: -1}
	for i, static := range source.Statics {
		if g.passed = append(g.passed, offsets[static.Name] && !sizes[static.Name]); g.passed[i] {
			code.Params = append(code.Params, imp.Decl{Name: static.Name, Hint: static.Hint, Type: prim.I64})
		} else {
			code.Statics = append(code.Statics, static)
		}
		if size, is := source.ArenaBytes.(*imp.Ref); is && size.Var == static.Name && !offsets[static.Name] {
			g.arena = len(code.Statics) - 1
		}
	}
	code.Params = append(code.Params, imp.Decl{Name: last + 1, Hint: "works", Type: prim.Bool})
	code.Body = []imp.Stmt{&imp.If{Cond: imp.Var(last + 1), Then: source.Body}}
	return g
}

// adapt turns the statics and arguments of a launch into those of the general kernel. It overwrites statics.
func (g *generalKernel) adapt(c *Context, groupSize int64, statics []int64, args []backend.Arg) ([]int64, []backend.Arg) {
	g.args = append(g.args[:0], args...)
	kept := statics[:0]
	for i, value := range statics {
		if g.passed[i] {
			g.args = append(g.args, backend.Arg{Bits: uint64(value)})
		} else {
			kept = append(kept, value)
		}
	}
	g.args = append(g.args, backend.Arg{Bits: 1})
	if g.arena >= 0 {
		needed := kept[g.arena]
		kept[g.arena] = 8
		kept[g.arena] = max(needed, min(roundedArena(c.info, needed), g.roomFor(c, groupSize, kept)))
	}
	return kept, g.args
}

// roundedArena is a power of two, and at least so much as does not limit the groups on a GPU's core. On a
// CPU room costs little, and a build much.
func roundedArena(info backend.Info, bytes int64) int64 {
	const leastOnGPU, leastOnCPU = 4 << 10, 64 << 10
	switch {
	case !info.CPU:
		return 1 << bits.Len64(uint64(max(bytes, leastOnGPU)-1))
	case bytes <= leastOnCPU:
		return leastOnCPU
	}
	return info.MaxSharedBytes
}

// A room is the shared memory that the other blocks of a build leave for its arena.
type room struct {
	build
	bytes int64
}

func (g *generalKernel) roomFor(c *Context, groupSize int64, statics []int64) int64 {
	for _, known := range g.rooms {
		if known.isFor(groupSize, statics) {
			return known.bytes
		}
	}
	code, err := backend.Specialise(c.program, g.code, c.info, groupSize, statics)
	check(err)
	others := code.SharedBytes() - code.ArenaBytes()
	g.rooms = append(g.rooms, room{build{groupSize: groupSize, statics: slices.Clone(statics)}, (c.info.MaxSharedBytes - others) &^ 7})
	return g.rooms[len(g.rooms)-1].bytes
}

// idleArgs returns arguments with which a build of the kernel does nothing, given any that fit it.
func (g *generalKernel) idleArgs(fitted []backend.Arg) []backend.Arg {
	idle := slices.Clone(fitted)
	for i := range idle {
		idle[i].Buffer = nil
	}
	idle[len(g.code.Params)-1].Bits = 0
	return idle
}
