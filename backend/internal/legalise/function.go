package legalise

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// function rewrites the body of one kernel or device function.
type function struct {
	*linker
	// inLibrary says that calls go to the scalar library, not to the program.
	inLibrary bool
	// inLanes is set in a loop whose trips may run side by side.
	inLanes bool
	vars    []variable // by the input's names
	changes []change

	names  imp.Name // the last name of the output
	locals []imp.Decl
	imp.Writer
}

func (l *linker) newFunction(inLibrary bool, declarations ...[]imp.Decl) *function {
	var last imp.Name
	for _, decls := range declarations {
		for _, decl := range decls {
			last = max(last, decl.Name)
		}
	}
	f := &function{linker: l, inLibrary: inLibrary, vars: make([]variable, last+1)}
	for _, decls := range declarations {
		for _, decl := range decls {
			f.vars[decl.Name].decl = decl
		}
	}
	return f
}

func (f *function) assign(name imp.Name, value imp.Expr) {
	f.Emit(&imp.Assign{Var: name, Value: value})
}

// stmts rewrites statements up to the first that always jumps away.
func (f *function) stmts(body []imp.Stmt) {
	for _, stmt := range body {
		if len(f.Stmts) > 0 && jumps(f.Stmts[len(f.Stmts)-1]) {
			return
		}
		f.stmt(stmt)
	}
}

func jumps(stmt imp.Stmt) bool {
	switch stmt.(type) {
	case *imp.Break, *imp.Return:
		return true
	default:
		return false
	}
}

func (f *function) stmt(stmt imp.Stmt) {
	switch s := stmt.(type) {
	case *imp.Assign:
		value := f.expr(s.Value)
		known, _ := constantOf(value)
		f.learn(s.Var, known)
		f.assign(f.rename(s.Var), value)
	case *imp.Store:
		f.Emit(&imp.Store{To: f.address(s.To), Value: f.encode(s.To.Type, f.expr(s.Value))})
	case *imp.If:
		f.branch(s)
	case *imp.For:
		if !f.unroll(s) {
			f.countedLoop(s)
		}
	case *imp.Loop:
		f.Emit(&imp.Loop{Body: f.loopBody(s.Body)})
	case *imp.Call:
		call := &imp.Call{Fun: f.link(callee{s.Fun, f.inLibrary}, f.blocksAmong(s.Args)), Args: f.exprs(s.Args), Pos: s.Pos}
		for _, result := range s.Results {
			call.Results = append(call.Results, f.target(result))
		}
		f.Emit(call)
	case *imp.Atomic:
		f.atomic(s)
	case *imp.Shuffle:
		f.shuffle(s)
	case *imp.Barrier:
		if f.GroupSize > 1 {
			f.Emit(s)
		}
	case *imp.Break, *imp.Return, *imp.Fence:
		f.Emit(s)
	case *imp.Alloc, *imp.Release, *imp.FailureBlock, *imp.Launch, *imp.Copy, *imp.Upload, *imp.Raise, *imp.Trace, *imp.Pack:
		panic(fmt.Sprintf("legalise: %T is host code", s))
	}
}

// blocksAmong returns, by position, the arguments that are blocks outside device memory.
func (f *function) blocksAmong(args []imp.Expr) map[int]imp.Decl {
	blocks := map[int]imp.Decl{}
	for i, arg := range args {
		if r, ok := arg.(*imp.Ref); ok {
			if decl := f.vars[r.Var].decl; decl.Space == imp.Shared || decl.Space == imp.Private {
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
	if known, ok := constantOf(cond); ok {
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
		f.Emit(&imp.If{Cond: cond, Then: then, Else: otherwise})
	}
}

// countedLoop relies on the bounds being invariant: the statements that their
// expansions need go before the loop.
func (f *function) countedLoop(s *imp.For) {
	loop := &imp.For{From: f.expr(s.From), To: f.expr(s.To), Step: f.expr(s.Step), Var: f.target(s.Var)}
	from, fromKnown := constantOf(loop.From)
	to, toKnown := constantOf(loop.To)
	if fromKnown && toKnown && !prim.Eval(prim.Lt, from.Type, from, to).Bool() {
		f.assign(loop.Var, loop.From)
		return
	}
	if step, _ := constantOf(loop.Step); fromKnown && toKnown && step.Type != 0 && !slices.ContainsFunc(s.Body, breaks) {
		if next := prim.Eval(prim.Add, from.Type, from, step); !prim.Eval(prim.Lt, from.Type, next, to).Bool() {
			f.stmt(&imp.Assign{Var: s.Var, Value: loop.From})
			f.stmts(s.Body)
			f.stmts([]imp.Stmt{&imp.Assign{Var: s.Var, Value: constant(next)}})
			return
		}
	}
	if s.Independent != nil && isConstant(f.expr(s.Independent), prim.BoolValue(true)) {
		loop.Independent = constant(prim.BoolValue(true))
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
	at, a := f.address(s.At), f.on(s.At.Type)
	old := a.keep(&imp.Load{From: at})
	if s.Op != imp.AtomicLoad {
		value := f.expr(s.Value)
		if op := plainUpdates[s.Op]; op != 0 {
			value = a.op(op, old, value)
		} else if s.Op == imp.AtomicCompareExchange {
			value = a.choose(a.eq(old, f.expr(s.Expected)), value, old)
		}
		f.Emit(&imp.Store{To: at, Value: value})
	}
	if s.Old != 0 {
		f.assign(f.target(s.Old), old)
	}
}

func (f *function) atomic(s *imp.Atomic) {
	if f.GroupSize == 1 && !f.inLanes && f.vars[s.At.Block].decl.Space == imp.Shared {
		f.updateAlone(s)
		return
	}
	legal := &imp.Atomic{Op: s.Op, At: f.address(s.At), Value: f.expr(s.Value)}
	if s.Expected != nil {
		legal.Expected = f.expr(s.Expected)
	}
	if s.Old != 0 {
		legal.Old = f.target(s.Old)
	}
	if s.At.Type.Bits() == 64 && s.At.Type.IsInt() {
		f.needs.Atomics64 = true
	}
	f.Emit(legal)
}

func (f *function) address(a imp.Address) imp.Address {
	t := storageType(a.Type)
	f.needs.types[t] = true
	if inArena(f.vars[a.Block].decl) {
		return f.arenaAddress(a, t)
	}
	return imp.Address{Block: f.rename(a.Block), Type: t, Index: f.expr(a.Index)}
}
