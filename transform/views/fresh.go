package views

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Where one arm makes an array and another takes a view, the view must not pay for a copy. The
// junction then passes the scalars of the views and an array of its own, which means something
// only under the last tag:
//
//	v = if c then map f xs else table[k];  v[j]
//
// becomes
//
//	own = if c then map f xs else scratch;  if c then own[j] else table[k, j]

// padding says what a junction passes for its own array where a view is taken.
type padding uint8

const (
	// noOwnArray gives up the junction when an array that is made arrives.
	noOwnArray padding = iota
	// unwritten has the array's shape, so a regular nest stays one.
	unwritten
	// empty has no rows, so an irregular nest does not lay it out.
	empty
)

// nest is the outermost parallel construct around the code at hand, or a function that threads call.
type nest struct {
	inside variance.Inside
	// isIrregular is set if a size of what it makes or sweeps may differ between points.
	isIrregular bool
}

func nestOf(code ir.Node) nest {
	n := nest{inside: variance.BoundIn(code)}
	n.isIrregular = ir.Any(code, func(stm *ir.Stm) bool {
		return n.inside.Varies(ir.Type{Shape: ir.Sizes(ir.ParallelOf(stm.Exp).Space)}) ||
			effects.Of(stm).Has(effects.Allocates) && n.inside.Varies(stm.Results[0].Type)
	})
	return n
}

func (r *rewriter) isPerPoint(name ir.Name) bool { return r.nest != nil && r.nest().inside[name] }

// isSampled reports whether an array is only read, by less work than a copy would take.
func (r *rewriter) isSampled(p ir.Param) bool {
	return !r.whole[p.Name] && !cost.FitsPrivate(p.Type) && !cost.Affords(r.open, p.Type.Shape)
}

// paddingFor decides how the own array is passed for the result of a branch or function.
func (r *rewriter) paddingFor(p ir.Param) padding {
	switch {
	case r.nest == nil || !r.isSampled(p):
		return noOwnArray
	case r.nest().isIrregular:
		return empty
	case r.nest().inside.Varies(p.Type):
		return noOwnArray
	default:
		return unwritten
	}
}

// paddingIn is paddingFor result i of a branch or loop. A thread passes state of one size by
// reference, so that needs no own array.
func (r *rewriter) paddingIn(stm *ir.Stm, i int) padding {
	switch _, state, body := ir.LoopOf(stm.Exp); {
	case body == nil:
		return r.paddingFor(stm.Results[i])
	case r.nest != nil && r.isSampled(stm.Results[i]) && state[i].Type.HasSizeIn(state) && !cost.Affords(body, state[i].Type.Shape):
		return empty
	default:
		return noOwnArray
	}
}

// sendOwn emits the own array for a choice, whose tag at the junction is given.
func (r *rewriter) sendOwn(j *junction, c choice, tag ir.Atom, t ir.Type) []ir.Atom {
	b, locals := r.b, list.Positions(c.views, j.isBeyond)
	made := func() []ir.Atom {
		array := r.rebuildAmong(choice{views: c.views, tag: c.tag}, locals, t)
		if j.isUnique {
			array = b.Copy(array)
		}
		if j.padding == empty {
			return []ir.Atom{t.Shape[0], array}
		}
		return []ir.Atom{array}
	}
	padded := func() []ir.Atom {
		if j.padding == empty {
			return []ir.Atom{ir.Int(0), b.Scratch("", ir.ArrayOf(t.Row(), ir.Int(0)))}
		}
		return []ir.Atom{b.Scratch("", t)}
	}
	if len(locals) == 0 {
		return padded()
	}
	e := &ir.If{Cond: b.Apply(prim.Eq, tag, ir.Int(int64(len(j.cases)))), Then: b.Nested(made), Else: b.Nested(padded)}
	return b.LetAll(j.ownBinders(b, ir.Param{Type: t}), e)
}

// ownBinders declares the own array that stands beside p, after its length if that may be zero.
func (j *junction) ownBinders(b *ir.Builder, p ir.Param) (binders []ir.Param) {
	if j.padding == empty {
		binders = append(binders, b.Param("", ir.Scalar(prim.I64)))
		p.Type = ir.ArrayOf(p.Type.Row(), binders[0].Atom())
	}
	return append(binders, b.Param(p.Hint, p.Type))
}

// dropPointless gives up the junctions at which every array that arrives has just been made.
func (js junctions) dropPointless() {
	for i, j := range js {
		if j != nil && j.hasOwn && !slices.ContainsFunc(j.cases, func(a *alternative) bool { return a.source == stored }) {
			js[i] = nil
		}
	}
}

// guarded returns a branch around a loop that makes its state anew in every trip, if it may often
// take no trip at all. It then yields the view that it started from, which no kernel has to copy.
func (r *rewriter) guarded(stm *ir.Stm) *ir.Stm {
	init, state, _ := ir.LoopOf(stm.Exp)
	startsFromView := func(p ir.Param) bool {
		i := ir.Position(stm.Results, p.Name)
		return r.fresh[state[i].Name] && r.selects(p) && r.isSampled(p) &&
			slices.ContainsFunc(r.describe(init[i].Name, nowhere).views, func(v view) bool { return v.source == stored && !r.isPerPoint(v.base) })
	}
	var steering ir.Atom
	if e, isCounted := stm.Exp.(*ir.For); isCounted {
		steering = e.Trips
	} else {
		steering = init[stm.Exp.(*ir.While).Cond]
	}
	mayDiffer := r.nest == nil && r.isRepeated && steering.IsVar()
	if !slices.ContainsFunc(stm.Results, startsFromView) || !mayDiffer && !r.isPerPoint(steering.Name) {
		return nil
	}
	if t := r.b.TypeOf(steering).Elem; t != prim.Bool {
		steering = r.b.Apply(prim.Lt, zero(t), steering)
	}
	loop := stm.Binding(r.b.Instances(stm.Results, map[ir.Name]ir.Atom{}), stm.Exp)
	r.defs.Add(loop)
	r.changed = true
	return &ir.Stm{
		Certs: stm.Certs, Results: stm.Results, Pos: stm.Pos,
		Exp: &ir.If{Cond: steering, Then: &ir.Body{Stms: []*ir.Stm{loop}, Results: ir.Atoms(loop.Results)}, Else: &ir.Body{Results: init}},
	}
}
