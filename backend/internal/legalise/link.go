package legalise

import (
	"fmt"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/backend/internal/mathlib"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Target is all that is fixed when a kernel is built.
type Target struct {
	GroupSize int64
	Statics   []int64
	Query     func(imp.Property) int64
	// Native may be nil, for a device with only the core operators.
	Native            func(prim.Op, prim.Type) bool
	PredicateBarriers bool
	HideConstants     bool
	// NoInt8 and NoInt16 ask for code without the integers of those widths.
	NoInt8, NoInt16 bool
	// Prepare, unless nil, first rewrites each function of the program.
	Prepare func(*imp.Fun) *imp.Fun
}

// Needs is what the rewritten code asks of a device.
type Needs struct {
	types     [prim.F64 + 1]bool
	Atomics64 bool
}

// Type reports whether any of the types is computed with or stored.
func (n Needs) Type(types ...prim.Type) bool {
	return slices.ContainsFunc(types, func(t prim.Type) bool { return n.types[t] })
}

// Result is a legal kernel with the functions that it needs, callees first.
type Result struct {
	Kernel *imp.Kernel
	Funs   []*imp.Fun
	Needs  Needs
}

// Kernel rewrites a kernel of prog.
func Kernel(prog *imp.Program, kernel *imp.Kernel, target Target) (Result, error) {
	l := &linker{Target: target, prog: prog, linked: map[version]string{}}
	statics := make([]imp.Decl, len(kernel.Statics))
	for i, static := range kernel.Statics {
		statics[i] = imp.Decl{Name: static.Name, Type: prim.I64}
	}
	f := l.newFunction(false, kernel.Params, statics, kernel.Locals)
	for i, static := range statics {
		f.vars[static.Name].value = prim.IntValue(prim.I64, target.Statics[i])
	}
	legal := *kernel
	legal.Statics = nil
	legal.Body = f.Collect(func() {
		legal.Params = f.kernelParams(kernel.Params)
		f.pointAtOffsets(kernel.Locals)
		f.stmts(kernel.Body)
	})
	if target.PredicateBarriers && slices.ContainsFunc(legal.Body, holdsBarrier) {
		legal.Body = setLoopsApart(f.Collect(func() { f.predicate(legal.Body, guard{}) }), f.locals)
		for _, fun := range l.funs {
			fun.Body = setLoopsApart(fun.Body, fun.Params, fun.Results, fun.Locals)
		}
	}
	legal.Body = f.hideConstants(f.unnest(legal.Body, 0))
	f.foldCounts()
	legal.Body = f.inWords(legal.Body, legal.Params)
	legal.Locals, legal.ArenaBytes = f.locals, f.arenaBytes(kernel.ArenaBytes)
	return Result{Kernel: &legal, Funs: l.funs, Needs: l.needs}, l.err
}

// callee names a function of the program or of the scalar library.
type callee struct {
	name    string
	library bool
}

// version is a callee for blocks in particular spaces. Neither API has a pointer
// that can be into any.
type version struct {
	callee
	blocks string
}

// linker holds what the functions of one kernel share.
type linker struct {
	Target
	prog *imp.Program
	// linked gives a function's name in the result, or "" while it is being rewritten.
	linked    map[version]string
	funs      []*imp.Fun
	needs     Needs
	usesArena bool
	// err is the first error. Rewriting goes on after it, and its result is dropped.
	err error
}

func (l *linker) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// link rewrites a function unless that is done, and returns the name to call. Its
// parameters at the positions in blocks become blocks like those.
func (l *linker) link(c callee, blocks map[int]imp.Decl) string {
	v := version{callee: c}
	for _, i := range slices.Sorted(maps.Keys(blocks)) {
		count, _ := constantOf(blocks[i].Count)
		v.blocks += fmt.Sprintln(i, blocks[i].Space, blocks[i].Type, count.Bits)
	}
	if name, seen := l.linked[v]; seen {
		if name == "" {
			l.fail(fmt.Errorf("the function %s is recursive, which a kernel cannot be", c.name))
		}
		return name
	}
	l.linked[v] = ""
	fun, err := l.find(c)
	if err != nil {
		l.fail(err)
		return ""
	}
	params := slices.Clone(fun.Params)
	for i, block := range blocks {
		params[i].Space, params[i].Type, params[i].Count = block.Space, block.Type, block.Count
	}
	f := l.newFunction(c.library, params, fun.Results, fun.Locals)
	legal := &imp.Fun{Params: f.signature(params), Results: f.signature(fun.Results)}
	legal.Body = f.hideConstants(f.unnest(f.Collect(func() { f.stmts(fun.Body) }), 0))
	f.foldCounts()
	legal.Body = f.inWords(legal.Body, legal.Params, legal.Results)
	legal.Locals, legal.Name = f.locals, l.unusedName(c)
	l.linked[v] = legal.Name
	l.funs = append(l.funs, legal)
	return legal.Name
}

func (l *linker) find(c callee) (*imp.Fun, error) {
	if c.library {
		return mathlib.Lookup(c.name)
	}
	for _, fun := range l.prog.DeviceFuns {
		if fun.Name != c.name {
			continue
		}
		if l.Prepare != nil {
			fun = l.Prepare(fun)
		}
		return fun, nil
	}
	return nil, fmt.Errorf("the program has no device function %s", c.name)
}

func (l *linker) unusedName(c callee) string {
	name := c.name
	if c.library {
		name = "math_" + name
	}
	for slices.ContainsFunc(l.funs, func(fun *imp.Fun) bool { return fun.Name == name }) {
		name += "_"
	}
	return name
}
