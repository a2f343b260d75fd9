package flatten

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/operators"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// scatter writes to the destinations of all points at once, as one vector each.
func (f *flattener) scatter(s *space, stm *ir.Stm, e *ir.Scatter) {
	if slices.ContainsFunc(e.Targets, func(t ir.Target) bool { return t.More > 0 || !f.combinesElements(t.Combine) }) {
		if stm.HasAttr("sequential") {
			f.instead(s, stm, func() { sequential.Outer(f.b, stm) })
		} else {
			f.instead(s, stm, func() { f.apart(stm) })
		}
		return
	}
	var targets []ir.Target
	var places []place
	for _, target := range e.Targets {
		own, flat := f.destinations(s, target)
		places, targets = append(places, own...), append(targets, flat...)
	}
	inner, _ := f.along(s, e.Axis)
	f.distribute(inner, e.Body)
	var writes []write
	values := e.Body.Results
	for _, target := range e.Targets {
		for i, dest := range target.Dests {
			writes = append(writes, write{
				offset: places[len(writes)].offset, shape: f.b.Lookup(dest).Type.Shape,
				indices: values[:target.Rank], value: values[target.Rank+i], follows: i > 0 && target.Combine != nil,
			})
		}
		values = values[target.Rank+len(target.Dests):]
	}
	var written []ir.Atom
	if slices.ContainsFunc(writes, write.hasRows) {
		f.flush(inner, e.Body.Results)
		for _, target := range targets {
			written = append(written, f.writeRows(inner, target, writes[len(written):][:len(target.Dests)])...)
		}
	} else {
		written = f.write(inner, targets, func() []ir.Atom { return f.yields(writes, nil) })
	}
	for i, at := range places {
		f.view(stm.Results[i], at.updated(f.b.Reshape(written[i], f.b.TypeOf(at.data).Shape)))
	}
}

// write is what a point of a scatter does to one destination.
type write struct {
	offset         ir.Atom
	shape, indices []ir.Atom
	value          ir.Atom
	// follows is set if it goes to the position of the write before it.
	follows bool
}

func (w write) hasRows() bool { return len(w.shape) > len(w.indices) }

// yields emits what the body of a flat scatter yields, for one element of each row.
func (f *flattener) yields(writes []write, inRow []ir.Atom) (values []ir.Atom) {
	for _, w := range writes {
		if !w.follows {
			position := f.ravel(w.offset, slices.Concat(w.indices, inRow), w.shape)
			values = append(values, f.b.Apply(prim.Select, f.b.InBounds(w.indices, w.shape), position, ir.Int(-1)))
		}
		values = append(values, f.b.At(w.value, inRow...))
	}
	return values
}

func (f *flattener) writeRows(s *space, target ir.Target, writes []write) []ir.Atom {
	row := f.b.TypeOf(writes[0].value).Shape
	inner, position := f.elements(s, f.layout(s, row))
	return f.write(inner, []ir.Target{target}, func() []ir.Atom { return f.yields(writes, f.b.Unravel(position, row)) })
}

// destinations returns the places of a target's arrays, and the flat targets for them.
// Arrays that one operator combines must be laid out alike.
func (f *flattener) destinations(s *space, target ir.Target) (places []place, flat []ir.Target) {
	for _, dest := range ir.Vars(target.Dests) {
		places = append(places, f.updatable(s, dest))
		flat = append(flat, into(places[len(places)-1].data)...)
	}
	if target.Combine == nil {
		return places, flat
	}
	differ := slices.ContainsFunc(places[1:], func(at place) bool { return at.layout == nil || at.layout != places[0].layout })
	var vectors []ir.Atom
	for i, dest := range ir.Vars(target.Dests) {
		if differ && !places[i].compact {
			places[i] = f.copyOf(s, dest)
		}
		vectors = append(vectors, f.b.Reshape(places[i].data, f.b.TypeOf(places[0].data).Shape))
	}
	flat = into(vectors...)
	flat[0].Combine = target.Combine
	return places, flat
}

// combinesElements reports whether a target's operator serves all points, element by element.
func (f *flattener) combinesElements(op *ir.Operator) bool {
	return op == nil || !ir.HasArray(op.Left) && !slices.ContainsFunc(ir.Free(op), f.Varies) && !f.isUnfit(op)
}

// withoutOrderedAccumulators turns those that a body opens into plain arrays, unless
// atomics can serve them. The others are opened for all points at once, and each
// point contributes to a view of its part.
func (f *flattener) withoutOrderedAccumulators(body *ir.Body) *ir.Body {
	if !slices.ContainsFunc(body.Stms, ir.Is[*ir.OpenAcc]) {
		return body
	}
	ordered := map[ir.Name]bool{}
	emitScalars := func(stm *ir.Stm, e *ir.Contribute) bool { f.b.Emit(stm); return isAtomic(e.Combine) }
	defs := uses.DefinitionsIn(body)
	maps.Copy(defs, f.defs())
	body = f.b.Rewrite(body, func(stm *ir.Stm) bool {
		e, ok := stm.Exp.(*ir.Contribute)
		if !ok || isAtomic(e.Combine) {
			return false
		}
		if !operators.ContributeElements(f.b, stm, defs, emitScalars) {
			f.note(stm, sequential.OrderedNote)
			list.Assign(ordered, e.Dests, true)
		}
		return true
	})
	return sequential.Updates(f.b, body, func(open ir.Name) bool { return !ordered[open] })
}

// isAtomic reports whether an operator is arithmetic on scalars.
func isAtomic(op *ir.Operator) bool {
	return op == nil || !ir.HasArray(op.Left) && effects.Only(op.Body, effects.Computes|effects.Views)
}
