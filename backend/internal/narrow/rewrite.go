package narrow

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Target is what is fixed for all launches of a built kernel.
type Target struct {
	GroupSize int64
	Statics   []int64
	Query     func(imp.Property) int64
	// WideAddresses is for a processor that computes them in 64 bits at no cost,
	// unless in vectors.
	WideAddresses bool
}

// Narrower rewrites one kernel, and the functions that it calls.
type Narrower struct {
	target Target
	launch Launch
	guard  *Guard
	// answers are those that the target has given to queries.
	answers map[imp.Property]int64
}

// For returns a narrower for launches like this one.
func For(target Target, launch Launch) *Narrower {
	guard := &Guard{mostGroups: math.MaxInt32, smallBlocks: launch.MostBytes <= smallBytes}
	if threads, ok := assume(launch.Groups * target.GroupSize); ok {
		guard.mostGroups = threads.Hi / target.GroupSize
	}
	return &Narrower{target, launch, guard, map[imp.Property]int64{}}
}

// Retarget reports whether all that has been narrowed would be the same for another device, and if so goes on for that.
func (n *Narrower) Retarget(query func(imp.Property) int64, wideAddresses bool) bool {
	for property, answer := range n.answers {
		if query(property) != answer {
			return false
		}
	}
	if wideAddresses != n.target.WideAddresses {
		return false
	}
	n.target.Query = query
	return true
}

// Guard says what has been assumed.
func (n *Narrower) Guard() *Guard { return n.guard }

// need says how much of a variable is read.
type need uint8

const (
	needsNothing need = iota
	needsLow
	needsAll
)

// function rewrites a kernel or a device function.
type function struct {
	*Narrower
	inKernel bool
	params   []imp.Decl
	vars     []variable // by name

	// rangeCache is nil until the ranges of the variables are final.
	rangeCache map[*imp.Apply]prim.Interval
	round      int
	moved      bool

	mapper imp.Mapper
	// out has the output's statements, and its new parameters and locals.
	out build.Builder
	// hasLanes is set if a loop may be vectorised.
	hasLanes bool
	// needsKnown is set for the second time over the code.
	needsKnown bool
}

func (n *Narrower) newFunction(decls []*imp.Decl) *function {
	f := &function{Narrower: n, out: build.Builder{Base: imp.Name(len(decls) - 1)}}
	f.vars = make([]variable, len(decls))
	for name, decl := range decls {
		if f.vars[name].decl = decl; decl.Space != imp.NoSpace {
			f.fix(decl.Name)
		}
	}
	f.mapper = imp.Mapper{OnExpr: f.whole, OnAddress: f.address}
	return f
}

// Kernel returns the narrowed kernel. Its parameters are the old ones, of which an
// i64 may have become an i32, and then those that Guard.Extend has values for.
func (n *Narrower) Kernel(kernel *imp.Kernel) *imp.Kernel {
	f := n.newFunction(kernel.Variables())
	f.inKernel, f.params = true, kernel.Params
	for i, static := range kernel.Statics {
		f.fix(static.Name)
		f.vars[static.Name].interval = prim.Point(n.target.Statics[i])
	}
	for i, param := range kernel.Params {
		f.fix(param.Name)
		v := &f.vars[param.Name]
		v.parameter = true
		if s, ok := assume(int64(n.launch.Scalars[i])); ok && param.Space == imp.NoSpace && param.Type == prim.I64 {
			v.interval, v.fixed = s, false
			n.guard.bounds = append(n.guard.bounds, bound{i, s})
		}
	}
	narrowed := *kernel
	narrowed.Body = f.rewrite(kernel.Body)
	gained := f.out.Kernel("")
	narrowed.Params, narrowed.Locals = f.retyped(kernel.Params, gained.Params), f.retyped(kernel.Locals, gained.Locals)
	for i, local := range narrowed.Locals {
		if local.Offset != nil {
			narrowed.Locals[i].Offset = f.withOldTypes(local.Offset)
		}
	}
	return &narrowed
}

// Fun returns a narrowed device function, with the same signature.
func (n *Narrower) Fun(fun *imp.Fun) *imp.Fun {
	f := n.newFunction(fun.Variables())
	for _, decl := range slices.Concat(fun.Params, fun.Results) {
		f.fix(decl.Name)
	}
	narrowed := *fun
	narrowed.Body = f.rewrite(fun.Body)
	narrowed.Locals = f.retyped(fun.Locals, f.out.Decls)
	return &narrowed
}

// rewrite goes over the code twice, since a variable's type depends on all its uses. The
// first output is dropped, and its locals stay unused.
func (f *function) rewrite(body []imp.Stmt) []imp.Stmt {
	f.survey(body)
	f.findRanges(body)
	f.rangeCache = map[*imp.Apply]prim.Interval{}
	f.body(body)
	f.needsKnown = true
	return f.body(body)
}

// demand notes a use of a variable, and with it of what is assigned to it.
func (f *function) demand(name imp.Name, n need) {
	v := &f.vars[name]
	if v.need >= n {
		return
	}
	v.need = n
	for _, value := range v.values {
		f.valueFor(name, value)
	}
}

// isNarrow reports whether a 64-bit variable has become an i32.
func (f *function) isNarrow(name imp.Name) bool {
	v := &f.vars[name]
	return isWide(v.decl.Type) && !v.fixed && !v.oversteps && (v.need != needsAll && !v.counts || fitsI32(v.interval))
}

func (f *function) valueFor(name imp.Name, value imp.Expr) imp.Expr {
	if f.isNarrow(name) {
		return f.low(value)
	}
	return f.whole(value)
}

// retyped returns the old declarations with their new types, and then the gained ones.
func (f *function) retyped(old, gained []imp.Decl) []imp.Decl {
	decls := slices.Concat(old, gained)
	for i, decl := range old {
		if f.isNarrow(decl.Name) {
			decls[i].Type = prim.I32
		}
	}
	return decls
}

// withOldTypes widens the parameters of an expression that is outside the body.
func (f *function) withOldTypes(e imp.Expr) imp.Expr {
	var m imp.Mapper
	m.OnExpr = func(e imp.Expr) imp.Expr {
		if ref, ok := e.(*imp.Ref); ok && f.isNarrow(ref.Var) {
			return convert(prim.I32, prim.I64, ref)
		}
		return m.InExpr(e)
	}
	return m.Expr(e)
}

func (f *function) body(stmts []imp.Stmt) []imp.Stmt {
	return f.out.Collect(func() { f.stmts(stmts) })
}

func (f *function) stmts(stmts []imp.Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) { // partial
		case *imp.Assign:
			// The first time, demand goes over the values of the variables that it finds a need for.
			if v := &f.vars[s.Var]; v.need != needsNothing && (f.needsKnown || v.fixed || v.parameter) {
				f.out.Emit(&imp.Assign{Var: s.Var, Value: f.valueFor(s.Var, s.Value)})
			}
		case *imp.If:
			switch f.rangeOf(s.Cond) {
			case prim.Point(1):
				f.stmts(s.Then)
			case prim.Point(0):
				f.stmts(s.Else)
			default:
				f.out.Emit(&imp.If{Cond: f.whole(s.Cond), Then: f.body(s.Then), Else: f.body(s.Else)})
			}
		case *imp.For:
			f.countedLoop(s)
		case *imp.Loop:
			f.out.Emit(&imp.Loop{Body: f.body(s.Body)})
		default:
			f.out.Emit(f.mapper.InStmt(s))
		}
	}
}

func (f *function) isIndependent(s *imp.For) bool {
	return s.Independent != nil && f.rangeOf(s.Independent) == prim.Point(1)
}

func (f *function) countedLoop(s *imp.For) {
	counted, bounded := f.counted(s)
	if bounded && counted.IsEmpty() {
		return
	}
	loop := *s
	if f.isNarrow(s.Var) {
		// A bound that does not fit is one at which the loop does not run.
		t := f.vars[s.Var].decl.Type
		if !fitsI32(f.rangeOf(s.From)) {
			loop.From = imp.Op(prim.Min, t, s.From, imp.Int(t, counted.Hi+1))
		}
		if !fitsI32(f.rangeOf(s.To)) {
			loop.To = imp.Op(prim.Max, t, s.To, imp.Int(t, counted.Lo))
		}
	}
	loop.From, loop.To, loop.Step = f.valueFor(s.Var, loop.From), f.valueFor(s.Var, loop.To), f.valueFor(s.Var, s.Step)
	if loop.Independent = nil; f.isIndependent(s) {
		loop.Independent = imp.Int(prim.Bool, 1)
	}
	loop.Body = f.body(s.Body)
	f.out.Emit(&loop)
}
