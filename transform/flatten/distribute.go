package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/distribute"
)

// flatNest is a nest whose points lie end to end, for package distribute. A value is stored as a
// column, with an element for each point, and a statement that is split off gets a child space.
type flatNest struct {
	*flattener
	s *space
}

func (f *flattener) distribute(s *space, body *ir.Body) {
	f.noteAliases(body)
	f.Distribute(flatNest{f, s}, f.withSiblingsTogether(f.withoutOrderedAccumulators(body), f.mayBeSibling))
}

// instead distributes the code that build emits in place of stm, which binds its results.
func (f *flattener) instead(s *space, stm *ir.Stm, build func()) {
	f.Instead(flatNest{f, s}, f.withoutOrderedAccumulators(&ir.Body{Stms: f.b.Collect(build), Results: ir.Atoms(stm.Results)}))
}

// flush runs what is pending in s for these values.
func (f *flattener) flush(s *space, values []ir.Atom) { f.Flush(flatNest{f, s}, values...) }

func (n flatNest) Hoist(stm *ir.Stm, harmless bool) bool {
	if harmless {
		n.b.Emit(stm)
	}
	return harmless
}

// ReplaysChecks is false, since a space may hold no point for one that has failed a check.
func (flatNest) ReplaysChecks() bool { return false }

func (flatNest) Guards() []ir.Name { return nil }

func (n flatNest) Store(values []ir.Param) {
	for i, column := range n.columns(n.s, ir.Just(ir.Atoms(values)...)) {
		n.load(n.s, values[i], column)
	}
}

func (n flatNest) Split(stm *ir.Stm) bool {
	var members []func()
	for _, member := range n.group(stm) {
		members = append(members, func() { n.at(member, func() { n.flatten(n.s, member) }) })
	}
	n.interleave(members...)
	return true
}

// NeedsKernels is false for what can be left to a regular nest over the space.
func (n flatNest) NeedsKernels(stm *ir.Stm) bool {
	f, s := n.flattener, n.s
	// A kernel that passed on an array which is mostly unwritten would copy it in every trip.
	if f.repeats && ir.Is[*ir.Scratch](stm) && !regularity.IsSmall(stm.Results[0].Type.Shape...) {
		return true
	}
	if f.callees.IsPlain(stm) {
		return false
	}
	for i, p := range stm.Results {
		if f.isRagged(p) || slices.ContainsFunc(stm.Results[:i], func(q ir.Param) bool { return slices.Contains(p.Type.Shape, q.Atom()) }) {
			return true
		}
	}
	return ir.Is[*ir.OpenAcc](stm) || ir.Is[*ir.CloseAcc](stm) || f.updatesOwned(s, stm) || f.survey().Of(&ir.Body{Stms: []*ir.Stm{stm}}).Irregular()
}

// flatten gives a statement kernels of its own, and defines
// the results. Nothing is pending in s.
func (f *flattener) flatten(s *space, stm *ir.Stm) {
	if stm = f.withUpdatesInlined(stm); f.updatesInThreads(s, stm) || f.byThreads(s, stm) {
		return
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Sweep:
		f.sweep(s, stm, e)
	case *ir.Scatter:
		f.scatter(s, stm, e)
	case *ir.If:
		f.branch(s, stm, e)
	case *ir.For, *ir.While:
		if writesParts(stm) {
			f.parts(s, stm)
		} else {
			f.loop(s, stm)
		}
	case *ir.Call:
		f.call(s, stm)
	default:
		f.view(stm.Results[0], f.array(s, stm))
	}
}

// array returns the place of the array that a first-order statement makes or updates.
func (f *flattener) array(s *space, stm *ir.Stm) place {
	b, t := f.b, stm.Results[0].Type
	switch e := stm.Exp.(type) { // partial
	case *ir.Scratch:
		g := f.layout(s, t.Shape)
		return f.laidOut(g, b.Let(stm.Results[0].Hint, ir.ArrayOf(ir.Scalar(t.Elem), g.total), e))
	case *ir.Reshape:
		at := f.placed(s, ir.Var(e.Array), shared)
		offset := at.offset
		at.offset = f.derive(func() ir.Atom { return offset }) // now behind the certificates
		at.checks = slices.Concat(at.checks, stm.Certs)
		return at
	case *ir.OpenAcc:
		at := f.updatable(s, ir.Var(e.Array))
		return at.updated(b.Let("", b.TypeOf(at.data), &ir.OpenAcc{Array: at.data.Name}))
	case *ir.CloseAcc:
		at := f.places[e.Array]
		return at.updated(b.Let("", b.TypeOf(at.data), &ir.CloseAcc{Array: at.data.Name}))
	case *ir.Update, *ir.FlatUpdate:
		dest, value, destination := distribute.UpdateOf(b, e)
		return f.writeInto(s, f.updatable(s, dest), t.Shape, value, destination)
	default:
		return f.build(s, t.Shape, distribute.ElementOf(f.b, stm))
	}
}

// writeInto writes a value to an array of some shape in place, with a thread for each element.
func (f *flattener) writeInto(s *space, at place, whole []ir.Atom, value ir.Atom, destination func(from []ir.Atom) []ir.Atom) place {
	shape := f.b.TypeOf(value).Shape
	inner, position := f.elements(s, f.layout(s, shape))
	return at.updated(f.write(inner, into(at.data), func() []ir.Atom {
		from := f.b.Unravel(position, shape)
		return []ir.Atom{f.ravel(at.offset, destination(from), whole), f.b.At(value, from...)}
	})[0])
}
