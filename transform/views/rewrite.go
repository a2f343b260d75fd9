package views

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// rewriter works on one body, in program order.
type rewriter struct {
	survey
	b       *ir.Builder
	funs    map[string]*ir.Fun
	classes func() *alias.Classes
	// lastOriginal is the last name that classes knows.
	lastOriginal ir.Name
	// program is nil if calls are to stay as they are. Otherwise self is the version being made.
	program *program
	self    *version

	known map[ir.Name]*known
	// mayBeStrided has the arrays that a thread is handed, in whatever layout they have.
	mayBeStrided map[ir.Name]bool
	// assumed has the conditions of the branches around the statement at hand.
	assumed map[ir.Atom]bool
	// sameSize leads from a parameter to an earlier one that every call gives the same value.
	sameSize map[ir.Atom]ir.Atom
	// open is the innermost body.
	open *ir.Body
	// nest is nil in the host's code.
	nest func() nest
	// isRepeated is set in code that the host may run more than once.
	isRepeated bool
	searches   int
	changed    bool
}

// known is an array that is described by a choice.
type known struct {
	choice
	// isMade is set if it also exists under its own name.
	isMade bool
}

func newRewriter(b *ir.Builder, fun *ir.Fun, s survey, funs map[string]*ir.Fun) *rewriter {
	return &rewriter{
		survey: s, b: b, funs: funs, lastOriginal: ir.Name(fun.Names),
		classes: sync.OnceValue(func() *alias.Classes { return alias.ClassesOf(fun, funs) }),
		known:   map[ir.Name]*known{}, mayBeStrided: map[ir.Name]bool{}, assumed: map[ir.Atom]bool{},
	}
}

// maxCertificates bounds those of a choice, or a chain of choices would take quadratic space.
const maxCertificates = 4

// define says that p is described by a choice. The host chooses between contiguous arrays for
// nothing, so it makes those at once, and its kernels need no branch to read them.
func (r *rewriter) define(p ir.Param, c choice) {
	if len(c.certs) > maxCertificates {
		c.certs = []ir.Name{joined(r.b, c.certs).Name}
	}
	isFree := r.nest == nil && !slices.ContainsFunc(c.views, func(v view) bool { return !r.isRun(v, p.Type.Shape) })
	k := &known{c, isFree || r.consumed[p.Name]}
	if k.isMade {
		r.b.Define([]ir.Param{p}, r.rebuild(c, p.Type))
	}
	if r.known[p.Name], r.changed = k, true; r.consumed[p.Name] {
		delete(r.known, p.Name)
	}
}

// isUnmade reports whether an array is only described.
func (r *rewriter) isUnmade(array ir.Name) bool {
	return r.known[array] != nil && !r.known[array].isMade
}

// made returns a value, which it rebuilds if it is only described.
func (r *rewriter) made(value ir.Atom) ir.Atom {
	if !r.isUnmade(value.Name) {
		return value
	}
	return r.rebuild(r.known[value.Name].choice, r.b.TypeOf(value))
}

func (r *rewriter) body(body *ir.Body) *ir.Body {
	return r.b.Nested(func() []ir.Atom {
		r.statements(body)
		return r.sendAll(make(junctions, len(body.Results)), body.Results, nil)
	})
}

func (r *rewriter) statements(body *ir.Body) {
	defer func(outer *ir.Body) { r.open = outer }(r.open)
	defer r.b.Under(r.b.Pos, nil)()
	for _, stm := range body.Stms {
		r.open, r.b.Pos = body, stm.Pos
		switch e := stm.Exp.(type) { // partial
		case *ir.Apply, *ir.Convert, *ir.Assert:
			r.b.Emit(stm)
		case *ir.If:
			r.branch(stm, e)
		case *ir.For, *ir.While:
			r.loop(stm)
		case *ir.Call:
			r.call(stm, e)
		case *ir.Identity, *ir.Index, *ir.FlatIndex, *ir.Rearrange, *ir.Reshape:
			r.part(stm)
		default:
			r.keep(stm)
		}
	}
}

// keep emits a statement that needs its operands whole.
func (r *rewriter) keep(stm *ir.Stm) {
	m := ir.Mapper{OnUse: func(name ir.Name) ir.Name { return r.made(ir.Var(name)).Name }}
	m.OnBody = func(body *ir.Body) *ir.Body {
		if r.nest == nil {
			defer r.enter(stm.Exp)()
		}
		return r.body(body)
	}
	r.b.Emit(m.Stm(stm))
}

// enter says that what follows is run by threads.
func (r *rewriter) enter(code ir.Node) (leave func()) {
	r.nest = sync.OnceValue(func() nest { return nestOf(code) })
	return func() { r.nest = nil }
}

// part rewrites a read or a view.
func (r *rewriter) part(stm *ir.Stm) {
	p, operand := stm.Results[0], ir.SourceOf(stm.Exp, 0)
	delete(r.known, p.Name)
	switch {
	case r.isUnmade(operand) && effects.IsLoad(stm):
		defer r.b.Under(stm.Pos, stm.Certs)()
		r.b.Define(stm.Results, r.element(r.known[operand].choice, p.Type.Elem, ir.Starts(stm.Exp.(*ir.Index).Slice)))
	case r.isUnmade(operand) || r.wouldCopy(stm):
		step, _ := r.step(stm)
		if c := r.traced(step, nowhere); slices.ContainsFunc(c.views, func(v view) bool { return len(v.layers) > maxLayers }) {
			r.keep(stm)
		} else {
			r.define(p, c)
		}
	default:
		r.b.Emit(stm)
	}
}

// wouldCopy reports whether a statement is a reshape that may take a copy which its readers do not pay for.
// Extraction repeats the views that a thread takes for every element that is read of them.
func (r *rewriter) wouldCopy(stm *ir.Stm) bool {
	e, isReshape := stm.Exp.(*ir.Reshape)
	if !isReshape || !effects.MayAllocate(r.b, stm) || !r.mayDescribe(stm.Results[0]) || r.nest == nil && !r.wanted[stm.Results[0].Name] {
		return false
	}
	if root, contiguous := r.isContiguous(e.Array); contiguous && !r.mayBeStrided[root] {
		return false
	}
	return r.nest != nil || r.isRepeated && !cost.Affords(r.open, stm.Results[0].Type.Shape) && !cost.Affords(r.open, r.b.Lookup(e.Array).Type.Shape)
}
