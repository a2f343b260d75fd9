package legalise

import (
	"cmp"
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
	Native func(prim.Op, prim.Type) bool
	Workarounds
	// NoSharedLayout asks for an arena whose elements all have one size.
	NoSharedLayout bool
	// NoInt8 and NoInt16 ask for code without the integers of those widths.
	NoInt8, NoInt16 bool
	// Prepare, unless nil, first rewrites each function of the program.
	Prepare func(*imp.Fun) *imp.Fun
}

// Workarounds ask for code that avoids the faults of a driver.
type Workarounds struct {
	// PredicateBarriers makes every path meet every barrier (barriers.go, loops.go).
	PredicateBarriers bool
	// HideConstants is for a driver that simplifies x/0, 0/x and x+0 wrongly (hide.go).
	HideConstants bool
	// LoadByLane is for one that loads for threads which are not active (hide.go).
	LoadByLane bool
	// ApproximateDiv and ApproximateSqrt are for one that does not round them correctly (float.go).
	ApproximateDiv, ApproximateSqrt Widths
	// HideProducts is for one that cannot be told, at a bearable cost, not to fuse them with sums (hide.go).
	HideProducts bool
	// NoFences is for one that makes a barrier of a fence. Locks also order their accesses by their data.
	NoFences bool
	// InlineLimit, unless zero, is for a driver that inlines every call. It is the weight (weight.go)
	// of what that may come to, and also asks for long series of checks in batches (calls.go, checks.go).
	InlineLimit int64
	// OutlineLimit, unless zero, is for a driver that keeps calls. It is the weight of the
	// longest function that is left in one piece (outline.go).
	OutlineLimit int64
}

// Widths says for which of f32 and f64 something holds.
type Widths struct{ F32, F64 bool }

// Has reports whether it holds for a type.
func (w Widths) Has(t prim.Type) bool { return t == prim.F32 && w.F32 || t == prim.F64 && w.F64 }

// Needs is what the rewritten code asks of a device.
type Needs struct {
	Int64, Float64, Atomics64 bool
	// Fences and GlobalBarriers are the ways in which threads pass data through device memory.
	Fences, GlobalBarriers, Shuffles bool
	// ArenaSizes is the bitwise or of the sizes of the elements in the arena.
	ArenaSizes int
}

// NeedsOf takes what Kernel returned.
func NeedsOf(kernel *imp.Kernel, funs []*imp.Fun) (n Needs) {
	need := func(t prim.Type) bool {
		n.Int64 = n.Int64 || t == prim.I64 || t == prim.U64
		n.Float64 = n.Float64 || t == prim.F64
		return true
	}
	w := imp.Walker{
		OnDecl:    func(d imp.Decl) bool { return d.Space != imp.Device && need(d.Type) },
		OnFence:   func(*imp.Fence) bool { n.Fences = true; return true },
		OnShuffle: func(*imp.Shuffle) bool { n.Shuffles = true; return true },
		OnBarrier: func(s *imp.Barrier) bool { n.GlobalBarriers = n.GlobalBarriers || s.Global; return true },
		OnApply:   func(e *imp.Apply) bool { return need(e.Type) },
		OnConvert: func(e *imp.Convert) bool { return need(e.From) && need(e.To) },
		OnBitcast: func(e *imp.Bitcast) bool { return need(e.From) && need(e.To) },
		OnAddress: func(a imp.Address) bool {
			if a.Block == Arena {
				n.ArenaSizes |= a.Type.Size()
			}
			return need(a.Type)
		},
		OnAtomic: func(s *imp.Atomic) bool {
			n.Atomics64 = n.Atomics64 || s.At.Type.IsInt() && s.At.Type.Bits() == 64
			return true
		},
	}
	w.Program(&imp.Program{Kernels: []*imp.Kernel{kernel}, DeviceFuns: funs})
	return n
}

// Kernel rewrites a kernel of prog, and returns it with the functions that it needs, callees first.
func Kernel(prog *imp.Program, kernel *imp.Kernel, target Target) (*imp.Kernel, []*imp.Fun, error) {
	l := &linker{Target: target, prog: prog, linked: map[version]string{}, byName: map[string]*function{}}
	f := l.newFunction(false, kernel.Variables())
	for i, static := range kernel.Statics {
		f.vars[static.Name].value = prim.IntValue(prim.I64, target.Statics[i])
	}
	f.kernelParams(kernel.Params)
	f.pointAtOffsets(kernel.Locals)
	f.stmts(kernel.Body)
	for _, each := range append(l.callees, f) {
		each.foldCounts()
	}
	if target.InlineLimit > 0 {
		for _, each := range append(l.callees, f) {
			each.batchChecks()
		}
		f.shareCalls()
		padPrivateBlocks(append(l.callees, f))
	}
	predicated := target.PredicateBarriers && slices.ContainsFunc(f.Stmts, holdsBarrier)
	if body := f.Stmts; predicated {
		f.Stmts = f.Collect(func() { f.predicate(body, always) })
	}
	var funs []*imp.Fun
	for _, callee := range l.callees {
		funs = append(funs, callee.finish(predicated)...)
		funs = append(funs, callee.Fun(callee.name))
	}
	funs = append(funs, f.finish(predicated)...)
	legal := f.Kernel(kernel.Name)
	legal.ArenaBytes = f.arenaBytes(kernel.ArenaBytes)
	legal.MayFail, legal.GroupLevel, legal.Pos = kernel.MayFail, kernel.GroupLevel, kernel.Pos
	return legal, funs, l.err
}

// finish applies the rewrites that work on a whole legal body, once all of the kernel's are there.
// It returns the functions that it has made of parts of the body.
func (f *function) finish(predicated bool) []*imp.Fun {
	if predicated {
		f.Stmts = f.setLoopsApart(f.Stmts)
	}
	f.Stmts = f.hideProducts(f.hideConstants(f.unnest(f.Stmts, 0)))
	f.Stmts = f.loadByLane(f.inWords(f.Stmts))
	return f.outline()
}

// callee names a function of the program or of the scalar library.
type callee struct {
	name    string
	library bool
	// rounds marks the library's Div and Sqrt, in which those operators are the device's own.
	rounds bool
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
	linked  map[version]string
	callees []*function
	byName  map[string]*function
	// arenaSizes is as in Needs, before words.go has had its turn.
	arenaSizes int
	// err is the first error. Rewriting goes on after it, and its result is dropped.
	err error
}

func (l *linker) fail(err error) { l.err = cmp.Or(l.err, err) }

// link rewrites a function unless that is done, and returns the name to call. Its
// parameters at the positions in blocks become blocks like those.
func (l *linker) link(c callee, blocks map[int]imp.Decl) string {
	v := version{callee: c}
	for _, i := range slices.Sorted(maps.Keys(blocks)) {
		count, _ := Value{Expr: blocks[i].Count}.Constant()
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
	f := l.newFunction(c.library, fun.Variables())
	f.rounds = c.rounds
	for i, param := range fun.Params {
		if block, ok := blocks[i]; ok {
			param.Space, param.Type, param.Count = block.Space, block.Type, block.Count
		}
		f.vars[param.Name] = variable{decl: &param, renamed: f.ParamAs(legalDecl(param))}
	}
	for _, result := range fun.Results {
		f.Result(f.rename(result.Name))
	}
	f.stmts(fun.Body)
	f.unshareable = holdsReturn(f.Stmts...) || slices.ContainsFunc(f.Decls, func(d imp.Decl) bool { return d.Space == imp.Shared })
	l.register(f, c)
	l.linked[v], l.callees = f.name, append(l.callees, f)
	return f.name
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

// register gives a function a name that no other has.
func (l *linker) register(f *function, c callee) {
	f.name = c.name
	if c.library {
		f.name = "math_" + f.name
	}
	for l.byName[f.name] != nil {
		f.name += "_"
	}
	l.byName[f.name] = f
}
