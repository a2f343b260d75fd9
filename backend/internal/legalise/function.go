package legalise

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// function rewrites the body of one kernel or device function.
type function struct {
	*linker
	name string
	// inLibrary says that calls go to the scalar library, not to the program.
	inLibrary bool
	// rounds is as in callee.
	rounds bool
	// inLanes is set in a loop whose trips may run side by side.
	inLanes bool
	vars    []variable // by the input's names
	changes []change
	// inlined is its weight with every call inlined.
	inlined int64
	// unrolled is set if it is long by design: it has a loop's copies, whose arrays are to be registers.
	unrolled bool
	// unshareable is set if it returns early or takes a shared block outside the arena, as none does that comes of Futhark.
	unshareable bool
	build.Builder
}

func (l *linker) newFunction(inLibrary bool, decls []*imp.Decl) *function {
	f := &function{linker: l, inLibrary: inLibrary, vars: make([]variable, len(decls))}
	f.Decls = make([]imp.Decl, 0, len(decls))
	for name, decl := range decls {
		f.vars[name].decl = decl
	}
	return f
}

// assign sets a variable of the input to a legal value.
func (f *function) assign(name imp.Name, value Value) {
	known, _ := value.Constant()
	f.learn(name, known)
	f.Set(f.rename(name), value)
}

// stmts rewrites statements up to the first that always jumps away.
func (f *function) stmts(body []imp.Stmt) {
	var early earlyResults
	for i, stmt := range body {
		if len(f.Stmts) > 0 && jumps(f.Stmts[len(f.Stmts)-1]) {
			return
		}
		if !f.sineOrCosine(body[i:], &early) {
			f.stmt(stmt)
		}
	}
}

func jumps(stmt imp.Stmt) bool { return imp.Is[*imp.Break](stmt) || imp.Is[*imp.Return](stmt) }

func (f *function) stmt(stmt imp.Stmt) {
	switch s := stmt.(type) {
	case *imp.Assign:
		f.assign(s.Var, f.expr(s.Value))
	case *imp.Store:
		f.Store(f.element(s.To), f.encode(s.To.Type, f.expr(s.Value)))
	case *imp.If:
		f.branch(s)
	case *imp.For:
		f.countedLoop(s)
	case *imp.Loop:
		f.Emit(&imp.Loop{Body: f.loopBody(s.Body)})
	case *imp.Call:
		call := &imp.Call{Fun: f.link(callee{name: s.Fun, library: f.inLibrary}, f.blocksAmong(s.Args)), Args: build.Exprs(f.exprs(s.Args)), Pos: s.Pos}
		call.Results = list.Map(s.Results, func(result imp.Name) imp.Name { return f.target(result).Name() })
		f.Emit(call)
	case *imp.Atomic:
		f.atomic(s)
	case *imp.Shuffle:
		// With its operands and result in variables of its own, it can leave a branch as a barrier does.
		value, from := f.bind(f.expr(s.Value)), f.bind(f.expr(s.From))
		got := f.Shuffle(value, from)
		f.Set(f.target(s.Var), got)
	case *imp.Barrier:
		if f.GroupSize > 1 {
			f.Emit(s)
		}
	case *imp.Fence:
		if !f.NoFences {
			f.Emit(s)
		}
	case *imp.Break, *imp.Return:
		f.Emit(s)
	case *imp.Alloc, *imp.Release, *imp.FailureBlock, *imp.Launch, *imp.Copy, *imp.Upload, *imp.Raise, *imp.Trace, *imp.Mark, *imp.Pack:
		panic(fmt.Sprintf("legalise: %T is host code", s))
	}
}

// blocksAmong returns, by position, the arguments that are blocks outside device memory.
func (f *function) blocksAmong(args []imp.Expr) map[int]imp.Decl {
	blocks := map[int]imp.Decl{}
	for i, arg := range args {
		if r, ok := arg.(*imp.Ref); ok {
			if decl := *f.vars[r.Var].decl; decl.Space == imp.Shared || decl.Space == imp.Private {
				if !inArena(decl) {
					decl.Count = f.blockCount(decl)
				}
				blocks[i] = decl
			}
		}
	}
	return blocks
}

func (f *function) branch(s *imp.If) {
	cond := f.expr(s.Cond)
	if known, ok := cond.Constant(); ok {
		if known.Bool() {
			f.stmts(s.Then)
		} else {
			f.stmts(s.Else)
		}
		return
	}
	then, changedByThen := f.tentatively(s.Then)
	otherwise, changedByElse := f.tentatively(s.Else)
	f.forget(changedByThen...)
	f.forget(changedByElse...)
	if len(then)+len(otherwise) > 0 {
		f.Emit(&imp.If{Cond: cond.Expr, Then: then, Else: otherwise})
	}
}

// countedLoop relies on the bounds being invariant: the statements that their
// expansions need go before the loop. Given constant bounds and no break, it unrolls a
// loop that asks for that, or that has at most one trip.
func (f *function) countedLoop(s *imp.For) {
	start, end, stride := f.expr(s.From), f.expr(s.To), f.expr(s.Step)
	anotherTrip := start.Add(stride).Lt(end)
	unrolls := anotherTrip.Is(0) || anotherTrip.Is(1) && s.Unroll
	if start.Lt(end).Is(0) || unrolls && !slices.ContainsFunc(s.Body, breaks) {
		f.unrolled = f.unrolled || anotherTrip.Is(1)
		for ; start.Lt(end).Is(1); start = start.Add(stride) {
			counter, _ := start.Constant()
			f.learn(s.Var, counter)
			f.stmts(s.Body)
		}
		f.stmts([]imp.Stmt{&imp.Assign{Var: s.Var, Value: start.Expr}})
		return
	}
	loop := &imp.For{Var: f.target(s.Var).Name(), From: start.Expr, To: end.Expr, Step: stride.Expr}
	if s.Independent != nil && f.expr(s.Independent).Is(1) {
		loop.Independent = build.Bool(true).Expr
		defer func(was bool) { f.inLanes = was }(f.inLanes)
		f.inLanes = true
	}
	loop.Body = f.loopBody(s.Body)
	f.Emit(loop)
}

func (f *function) loopBody(body []imp.Stmt) []imp.Stmt {
	f.forgetAssigned(body)
	legal, _ := f.tentatively(body)
	return legal
}

// plainUpdates are the operators of the atomics that have one.
var plainUpdates = [imp.AtomicStore + 1]prim.Op{
	imp.AtomicAdd: prim.Add, imp.AtomicMin: prim.Min, imp.AtomicMax: prim.Max,
	imp.AtomicAnd: prim.And, imp.AtomicOr: prim.Or, imp.AtomicXor: prim.Xor,
}

// updateAlone is atomic for memory that no other thread sees.
func (f *function) updateAlone(s *imp.Atomic) {
	at := f.element(s.At)
	old := f.Load(at)
	if s.Op != imp.AtomicLoad {
		value := f.expr(s.Value)
		if op := plainUpdates[s.Op]; op != 0 {
			value = f.apply(op, old.Type, old, value)
		} else if s.Op == imp.AtomicCompareExchange {
			value = old.Eq(f.expr(s.Expected)).Select(value, old)
		}
		f.Store(at, value)
	}
	if s.Old != 0 {
		f.Set(f.target(s.Old), old)
	}
}

func (f *function) atomic(s *imp.Atomic) {
	if f.GroupSize == 1 && !f.inLanes && f.vars[s.At.Block].decl.Space == imp.Shared {
		f.updateAlone(s)
		return
	}
	legal := &imp.Atomic{Op: s.Op, At: f.element(s.At).Address(), Value: f.expr(s.Value).Expr}
	if s.Expected != nil {
		legal.Expected = f.expr(s.Expected).Expr
	}
	if s.Old != 0 {
		legal.Old = f.target(s.Old).Name()
	}
	f.Emit(legal)
}

// element rewrites an address, whose type becomes that of the element in memory.
func (f *function) element(a imp.Address) build.Element {
	t := storageType(a.Type)
	if inArena(*f.vars[a.Block].decl) {
		return f.arenaElement(a, t)
	}
	return f.rename(a.Block).As(t).At(f.expr(a.Index))
}
