package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// journal records what the chain of a loop overwrites, at any depth of loops and branches:
//
//	for i < n { while ... { push a[p]; push p; a[p] = x }; push trips }
//
// The return pass goes through the same loops and branches backwards (cursor.go). It pops
// only those places, conditions and trip counts that it cannot compute from the indices of
// loops. The stacks do not change once they are full, so an iteration that runs again for its
// derivative records nothing, and its inner loops are undone from the same records.
type journal struct {
	emitter
	// root is the loop, as a link.
	root   link
	inside variance.Inside
	// exact has the definitions of scalars that come out the same wherever they are computed.
	exact   uses.Definitions
	indices map[ir.Name]bool
	// repeating has the results of the inner loops whose iterations all overwrite the same
	// places. Only the first is recorded.
	repeating map[ir.Name]bool
}

func (b emitter) newJournal(root link) *journal {
	j := &journal{
		emitter: b, root: root, inside: variance.BoundIn(root.stm.Exp),
		exact: uses.Definitions{}, indices: map[ir.Name]bool{}, repeating: map[ir.Name]bool{},
	}
	isFloat := func(a ir.Atom) bool { return b.TypeOf(a).Elem.IsFloat() }
	ir.Each(root.stm, func(stm *ir.Stm) {
		switch e := stm.Exp.(type) { // partial
		case *ir.For:
			j.indices[e.Index.Name] = true
		case *ir.Apply, *ir.Convert:
			if !isFloat(stm.Results[0].Atom()) && !slices.ContainsFunc(ir.Vars(ir.Free(e)), isFloat) {
				j.exact.Add(stm)
			}
		}
	})
	root.chains[0].every(func(l link) bool {
		j.repeating[l.result()] = j.repeats(l)
		return true
	})
	return j
}

// operands returns the scalars that it takes to undo a link, but for the trips of a While.
func (j *journal) operands(l link) []ir.Atom {
	switch e := l.stm.Exp.(type) { // partial
	case *ir.Update:
		var all []ir.Atom
		for _, d := range e.Slice {
			all = append(all, d.Start, d.Count, d.Stride)
		}
		return slices.DeleteFunc(all, func(a ir.Atom) bool { return !a.IsVar() })
	case *ir.FlatUpdate:
		return slices.Concat([]ir.Atom{e.Offset}, e.Strides, j.Lookup(e.Value).Type.Shape)
	case *ir.Scatter:
		return []ir.Atom{e.Axis.Size}
	case *ir.Reshape, *ir.Rearrange, *ir.Identity:
		return slices.Clone(j.Lookup(l.consumed).Type.Shape)
	case *ir.If:
		return []ir.Atom{e.Cond}
	case *ir.For:
		return []ir.Atom{e.Trips}
	default:
		return nil
	}
}

// pushed returns the operands that do not follow from the indices of loops.
func (j *journal) pushed(l link) []ir.Atom {
	values := variance.New(j.inside.Has, j.exact)
	return slices.DeleteFunc(j.operands(l), func(a ir.Atom) bool {
		return !slices.ContainsFunc(values.Sources(a), func(source ir.Name) bool { return !j.indices[source] })
	})
}

func (j *journal) repeats(l link) bool {
	_, _, body := ir.LoopOf(l.stm.Exp)
	if body == nil {
		return false
	}
	values, deeper := variance.New(variance.BoundIn(l.stm.Exp).Has, j.exact), variance.BoundIn(body)
	return l.chains[0].every(func(inner link) bool {
		return !ir.Is[*ir.While](inner.stm) && !ir.Is[*ir.Scatter](inner.stm) && !ir.Is[*ir.Rearrange](inner.stm) &&
			!slices.ContainsFunc(values.Sources(j.operands(inner)...), func(source ir.Name) bool { return !j.indices[source] || !deeper[source] })
	})
}

// stack is a vector whose elements below top are written.
type stack struct{ array, top ir.Atom }

// stacks are those of a journal: one of integers, and one of the array's elements.
type stacks struct{ places, contents stack }

func (s stacks) tops() []ir.Atom { return []ir.Atom{s.places.top, s.contents.top} }

func (s stacks) withTops(tops []ir.Atom) stacks {
	s.places.top, s.contents.top = tops[0], tops[1]
	return s
}

func (s stacks) atoms() []ir.Atom { return append(s.tops(), s.places.array, s.contents.array) }

func stacksOf(atoms []ir.Atom) stacks {
	return stacks{stack{atoms[2], atoms[0]}, stack{atoms[3], atoms[1]}}
}

// rowMajor emits the strides of a shape.
func (b emitter) rowMajor(shape []ir.Atom) []ir.Atom {
	return list.Map(ir.InOrder(len(shape)), func(d int) ir.Atom { return b.Poly(ir.Product(shape[d+1:]...)) })
}

// onStack is the place of a scalar or vector.
func onStack(start ir.Atom, shape []ir.Atom) ir.DimIndex {
	if len(shape) == 0 {
		return ir.At(start)
	}
	return ir.Span(start, shape[0], ir.Int(1))
}

func (b emitter) push(s *stack, value ir.Atom) {
	shape := b.TypeOf(value).Shape
	if len(shape) <= 1 {
		s.array = b.Update(s.array, []ir.DimIndex{onStack(s.top, shape)}, value)
	} else {
		s.array = b.Let("", b.TypeOf(s.array), &ir.FlatUpdate{Array: s.array.Name, Offset: s.top, Strides: b.rowMajor(shape), Value: value.Name})
	}
	s.top = b.add(s.top, b.Poly(ir.Product(shape...)))
}

func (b emitter) pop(s *stack, shape ...ir.Atom) ir.Atom {
	s.top = b.Apply(prim.Sub, s.top, b.Poly(ir.Product(shape...)))
	if len(shape) <= 1 {
		return b.Index(s.array, onStack(s.top, shape))
	}
	t := ir.Type{Elem: b.TypeOf(s.array).Elem, Shape: shape}
	return b.Let("", t, &ir.FlatIndex{Array: s.array.Name, Offset: s.top, Strides: b.rowMajor(shape)})
}

// recording returns the loop, which may have grown, such that it fills stacks of these capacities.
func (j *journal) recording(stm *ir.Stm, capacities []ir.Atom) (*ir.Stm, cursor) {
	empty := func(elem prim.Type, capacity ir.Atom) stack {
		return stack{j.Scratch("journal", ir.ArrayOf(ir.Scalar(elem), capacity)), ir.Int(0)}
	}
	start := stacks{empty(prim.I64, capacities[0]), empty(j.Lookup(j.root.consumed).Type.Elem, capacities[1])}
	stm, last := j.threaded(j.root, stm, start.atoms(), j.record)
	return stm, cursor{journal: j, stacks: stacksOf(last)}
}

// threaded returns a branch or loop that passes values along its chains.
func (b emitter) threaded(l link, stm *ir.Stm, values []ir.Atom, visit func(link, *ir.Stm, []ir.Atom) []ir.Atom) (*ir.Stm, []ir.Atom) {
	return b.extended(stm, values, func(k int, body *ir.Body, values []ir.Atom) []ir.Atom {
		return b.along(body, l.chains[k], values, visit)
	})
}

// record emits a link and its pushes. The operands go on top, since the rest is popped by them.
func (j *journal) record(l link, stm *ir.Stm, values []ir.Atom) []ir.Atom {
	s, array, operands := stacksOf(values), ir.Var(l.consumed), j.pushed(l)
	switch e := stm.Exp.(type) { // partial
	case *ir.Update:
		j.push(&s.contents, j.Index(array, e.Slice...))
	case *ir.FlatUpdate:
		j.push(&s.contents, j.Let("", j.Lookup(e.Value).Type, &ir.FlatIndex{Array: e.Array, Offset: e.Offset, Strides: e.Strides}))
	case *ir.Scatter:
		j.recordScatter(&s, l, e)
	case *ir.If, *ir.For, *ir.While:
		if ir.Is[*ir.While](stm) {
			var trips ir.Atom
			stm, trips = j.counted(stm)
			operands = []ir.Atom{trips}
		}
		stm, s = j.recordWithin(l, stm, s)
	}
	j.Emit(stm)
	for _, operand := range operands {
		j.push(&s.places, j.Convert(prim.I64, operand))
	}
	return s.atoms()
}

// recordWithin lets the later iterations of a repeating loop write above the tops, to no effect.
func (j *journal) recordWithin(l link, stm *ir.Stm, s stacks) (*ir.Stm, stacks) {
	if !j.repeating[l.result()] {
		stm, last := j.threaded(l, stm, s.atoms(), j.record)
		return stm, stacksOf(last)
	}
	stm, last := j.extended(stm, append([]ir.Atom{ir.Bool(true)}, s.atoms()...), func(_ int, body *ir.Body, state []ir.Atom) []ir.Atom {
		first, before := state[0], stacksOf(state[1:])
		after := stacksOf(j.along(body, l.chains[0], state[1:], j.record))
		tops := list.Map(ir.InOrder(2), func(k int) ir.Atom { return j.Apply(prim.Select, first, after.tops()[k], before.tops()[k]) })
		return append([]ir.Atom{ir.Bool(false)}, after.withTops(tops).atoms()...)
	})
	return stm, stacksOf(last[1:])
}

// writeOf returns the target of a scatter that makes a link's result.
func writeOf(l link) write {
	e := l.stm.Exp.(*ir.Scatter)
	writes := writesOf(l.stm, e, e.Body.Results)
	return writes[slices.IndexFunc(writes, func(w write) bool { return ir.Position(w.results, l.result()) >= 0 })]
}

// touched emits how many places n points can change, and whether that is one for each point.
// Otherwise it is all the places of the shape.
func (b emitter) touched(n ir.Atom, shape []ir.Atom) (count, byPoint ir.Atom) {
	if points, known := n.Int(); known && points <= maxSmall {
		return n, ir.Bool(true)
	}
	all := b.Poly(ir.Product(shape...))
	return b.Apply(prim.Min, n, all), b.Apply(prim.Le, n, all)
}

func (j *journal) recordScatter(s *stacks, l link, e *ir.Scatter) {
	w, array := writeOf(l), ir.Var(l.consumed)
	shape := j.TypeOf(array).Shape[:w.Rank]
	count, byPoint := j.touched(e.Axis.Size, shape)
	all := j.Tabulate(count, func(i ir.Atom) []ir.Atom {
		place := j.If(byPoint, func() []ir.Atom {
			return j.Inline(pruned(e.Body, w.indices), map[ir.Name]ir.Atom{e.Axis.Index.Name: i})
		}, func() []ir.Atom { return j.Unravel(i, shape) })
		return append(slices.Clip(place), j.readOrZeros(array, place))
	})
	for _, indices := range slices.Backward(all[:w.Rank]) {
		j.push(&s.places, indices)
	}
	j.push(&s.contents, all[w.Rank])
}
