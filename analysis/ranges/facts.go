package ranges

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Facts is what is known of the integers and bools of one function.
type Facts struct {
	fun          *ir.Fun
	globalParams map[ir.Name]ir.Param
	// nearby lists the globals whose sizes matter.
	nearby  func() []ir.Name
	locals  ir.Table[variable]
	globals map[ir.Name]*variable
	// shared is the last name that forks find in locals.
	shared ir.Name
	// groups counts the calls of Bind.
	groups int32

	// These hold in the open scope, and are stacks.
	undo        []savedBounds
	comparisons []comparison
	extents     []extent

	// fork is set in the facts of one kernel.
	fork *fork

	prover *Prover
	// premises is nil once their scope has ended.
	premises         *premises
	nonNegativeSizes map[ir.Name]bool
}

type variable struct {
	bounds
	elem prim.Type
	// group is the same for names that were bound together, and zero if it was never bound.
	group int32
	def   ir.Exp
	// limit is what it counts up to, if it is an index.
	limit ir.Atom
}

func anyValueOf(t prim.Type) variable {
	return variable{bounds: bounds{Interval: t.Interval()}, elem: t}
}

// New returns facts in which no name of the function is bound yet.
func New(fun *ir.Fun, params map[ir.Name]ir.Param) *Facts {
	nearby := sync.OnceValue(func() []ir.Name { return globals.Nearby(fun, params) })
	return &Facts{fun: fun, globalParams: params, nearby: nearby, locals: ir.Table[variable]{Initial: anyValueOf(prim.I64)}, nonNegativeSizes: map[ir.Name]bool{}}
}

// Of returns what holds of each name of a function wherever that name is in scope.
func Of(fun *ir.Fun, globals map[ir.Name]ir.Param) *Facts {
	f := New(fun, globals)
	f.Bind(fun.Params, nil)
	w := ir.Walker{
		OnStm:  func(stm *ir.Stm) bool { f.Bind(stm.Results, stm.Exp); return true },
		OnAxis: func(axis ir.Axis) bool { f.defineIndex(axis.Index, axis.Size); return false },
		OnFor:  func(e *ir.For) bool { f.defineIndex(e.Index, e.Trips); return true },
		OnParam: func(p ir.Param) bool {
			if v := f.lookup(p.Name); v.group == 0 {
				*v = anyValueOf(p.Type.Elem)
			}
			return false
		},
	}
	w.Body(fun.Body)
	f.Share()
	return f
}

func (f *Facts) lookup(name ir.Name) *variable {
	if name < 0 {
		return f.global(name)
	}
	if f.fork != nil {
		return f.fork.lookup(name)
	}
	return f.locals.At(name)
}

func (f *Facts) global(name ir.Name) *variable {
	if f.globals == nil {
		f.globals = map[ir.Name]*variable{}
		for _, array := range f.nearby() {
			for _, size := range f.globalParams[array].Type.Shape {
				if size.IsVar() {
					f.global(size.Name).Lo = 0
				}
			}
		}
	}
	if f.globals[name] == nil {
		f.globals[name] = new(anyValueOf(f.globalParams[name].Type.Elem))
	}
	return f.globals[name]
}

// Bind brings into scope the results of an expression, or parameters if that is nil. Those
// of them that are sizes of the others are not negative.
func (f *Facts) Bind(params []ir.Param, def ir.Exp) {
	f.groups++
	for i := range params {
		p := &params[i]
		v := f.binder(p.Name)
		*v = anyValueOf(p.Type.Elem)
		v.group, v.def = f.groups, def
		for _, size := range p.Type.Shape {
			if v := f.lookup(size.Name); v.group == f.groups {
				v.Lo = max(v.Lo, 0)
			}
		}
	}
	if len(params) == 1 && params[0].Type.Elem.IsInt() && params[0].Type.IsScalar() {
		derived := f.derive(params[0].Type.Elem, def)
		f.lookup(params[0].Name).bounds = derived
	}
}

// BindIndex brings into scope an index that counts up to limit, which is therefore positive.
func (f *Facts) BindIndex(index ir.Param, limit ir.Atom) {
	if f.defineIndex(index, limit) {
		f.narrow(ir.Int(0), limit, 1)
	}
}

// defineIndex reports whether it learnt anything, as it does unless the limit may be a huge u64.
func (f *Facts) defineIndex(index ir.Param, limit ir.Atom) bool {
	f.Bind([]ir.Param{index}, nil)
	most, v := f.Interval(limit), f.lookup(index.Name)
	if !most.Ordered(v.elem) {
		return false
	}
	v.Interval, v.ceilings[0], v.limit = prim.Interval{Hi: max(most.Hi, 1) - 1}, offsetOf(limit, -1), limit
	return true
}

// Definition returns the expression that binds a name, or nil.
func (f *Facts) Definition(name ir.Name) ir.Exp { return f.lookup(name).def }

// Limit returns what a name counts up to, if it is an index.
func (f *Facts) Limit(name ir.Name) (limit ir.Atom, isIndex bool) {
	limit = f.lookup(name).limit
	return limit, limit != ir.Atom{}
}

// Mark is the start of a scope.
type Mark struct{ undo, comparisons, extents int }

// Mark opens a scope.
func (f *Facts) Mark() Mark { return Mark{len(f.undo), len(f.comparisons), len(f.extents)} }

// Release forgets what has been assumed since a mark.
func (f *Facts) Release(m Mark) {
	for _, saved := range slices.Backward(f.undo[m.undo:]) {
		f.lookup(saved.name).bounds = saved.bounds
	}
	if p := f.premises; p != nil && (m.undo < p.scope.undo || m.comparisons < p.scope.comparisons || m.extents < p.scope.extents) {
		f.premises = nil
	}
	f.undo, f.comparisons, f.extents = f.undo[:m.undo], f.comparisons[:m.comparisons], f.extents[:m.extents]
}
