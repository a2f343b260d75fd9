package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// replayLimit is the most statements that a value may cost for every kernel to
// compute it again, rather than read it from a column.
const replayLimit = 32

// distribute gives every name of a body a recipe, or hoists it. Nothing is pending
// in s before, and the last regular statements are afterwards.
func (f *flattener) distribute(s *space, body *ir.Body) {
	body = f.withSiblingsTogether(f.withoutOrderedAccumulators(body))
	free, lastUse := make([][]ir.Name, len(body.Stms)), map[ir.Name]int{}
	for i, stm := range body.Stms {
		free[i] = ir.Free(stm)
		for _, name := range free[i] {
			lastUse[name] = i + 1
		}
	}
	for _, result := range body.Results {
		lastUse[result.Name] = len(body.Stms) + 1
	}
	for i, stm := range body.Stms {
		r := &recipe{stms: []*ir.Stm{stm}, free: free[i]}
		switch {
		case stm.HasAttr(siblings):
		case f.hoists(r):
			f.b.Emit(stm)
		case f.replays(r):
			f.enter(s, r)
		case !f.needsKernels(s, stm):
			r.pending, r.cost = true, 1
			f.enter(s, r)
		default:
			f.flush(s, func(name ir.Name) bool { return lastUse[name] > i })
			stms := group(body.Stms[i:])
			f.atAll(stms, func() { f.flatten(s, stms) })
			for _, stm := range stms {
				s.recent = append(s.recent, ir.Names(stm.Results)...)
			}
		}
	}
}

func (f *flattener) enter(s *space, r *recipe) {
	if r.pending {
		s.pending = append(s.pending, r)
	}
	for _, p := range r.stms[0].Results {
		f.recipes[p.Name], s.recent = r, append(s.recent, p.Name)
	}
}

// instead distributes the code that build emits in place of stm, which binds its results.
func (f *flattener) instead(s *space, stm *ir.Stm, build func()) {
	f.distribute(s, &ir.Body{Stms: f.b.Collect(build), Results: ir.Atoms(stm.Results)})
}

// become binds the results of stm to these values.
func (f *flattener) become(stm *ir.Stm, values []ir.Atom) {
	for i, value := range values {
		f.b.Bind(stm.Results[i:i+1], &ir.Identity{Value: value})
	}
}

func (f *flattener) isFreeView(stm *ir.Stm) bool {
	_, traces := stm.Exp.(*ir.Trace)
	return traces || effects.IsView(stm) && !effects.MayAllocate(f.b, stm)
}

// hoists reports whether the host can run a statement, even for a space without points.
func (f *flattener) hoists(r *recipe) bool {
	stm := r.stms[0]
	_, constant := stm.Exp.(*ir.ArrayConst)
	return !slices.ContainsFunc(r.free, f.varies) &&
		(effects.IsArithmetic(stm.Exp) || effects.IsSafeView(stm) || constant && !f.consumed(stm.Results[0].Name))
}

// replays reports whether every kernel can run a statement for itself, and sets
// its cost. An element that may be overwritten must be read in its turn instead.
func (f *flattener) replays(r *recipe) bool {
	stm := r.stms[0]
	if len(stm.Results) != 1 || stm.Results[0].Type.Same(unit) {
		return false
	}
	for _, name := range r.free {
		if operand := f.recipes[name]; operand != nil {
			r.cost += operand.cost
		}
	}
	r.cost = min(r.cost+1, replayLimit+1)
	if f.isFreeView(stm) {
		return true
	}
	read, reads := stm.Exp.(*ir.Index)
	return r.cost <= replayLimit && (effects.IsArithmetic(stm.Exp) || reads && (!f.varies(read.Array) || !f.consumed(read.Array)))
}

// needsKernels reports whether stm must be taken apart, or else can be left to a
// regular nest over s.
func (f *flattener) needsKernels(s *space, stm *ir.Stm) bool {
	if f.isAllPlain(stm) {
		return false
	}
	for i, p := range stm.Results {
		if f.isRagged(p) || slices.ContainsFunc(stm.Results[:i], func(q ir.Param) bool { return slices.Contains(p.Type.Shape, q.Atom()) }) {
			return true
		}
	}
	switch e := stm.Exp.(type) {
	case *ir.Update:
		if f.places[e.Array].owner == s.index { // a thread would copy the whole array
			return true
		}
	case *ir.OpenAcc, *ir.CloseAcc:
		return true
	default:
	}
	return f.survey(stm).irregular()
}

// flatten gives a statement, or a group of calls, kernels of its own, and defines
// the results. Nothing is pending in s.
func (f *flattener) flatten(s *space, stms []*ir.Stm) {
	stm := stms[0]
	if f.byThreads(s, stm) {
		return
	}
	switch e := stm.Exp.(type) {
	case *ir.Sweep:
		f.sweep(s, stm, e)
	case *ir.Scatter:
		f.scatter(s, stm, e)
	case *ir.If:
		f.branch(s, stm, e)
	case *ir.For, *ir.While:
		if stm.HasAttr(writesParts) {
			f.parts(s, stm)
		} else {
			f.loop(s, stm)
		}
	case *ir.Call:
		f.call(s, stms)
	default:
		f.view(stm.Results[0], f.array(s, stm))
	}
}

// array returns the place of the array that a first-order statement makes or updates.
func (f *flattener) array(s *space, stm *ir.Stm) place {
	b, t := f.b, stm.Results[0].Type
	switch e := stm.Exp.(type) {
	case *ir.Scratch:
		g := f.layout(s, t.Shape)
		return f.laidOut(g, b.Let(stm.Results[0].Hint, ir.ArrayOf(ir.Scalar(t.Elem), g.total), e))
	case *ir.Reshape:
		at := f.placed(s, ir.Var(e.Array), shared)
		offset := at.offset
		at.offset = f.derive(func() ir.Atom { return offset }) // now behind the certificates
		return at
	case *ir.OpenAcc:
		at := f.placed(s, ir.Var(e.Array), owned)
		at.data = b.Let("", b.TypeOf(at.data), &ir.OpenAcc{Array: at.data.Name})
		return at
	case *ir.CloseAcc:
		at := f.places[e.Array]
		at.data = b.Let("", b.TypeOf(at.data), &ir.CloseAcc{Array: at.data.Name})
		return at
	case *ir.Update, *ir.FlatUpdate:
		return f.update(s, e)
	default:
		return f.build(s, t.Shape, f.elementOf(stm))
	}
}

// elementOf returns what emits an element of the array that stm makes, if it makes
// one from nothing but its operands.
func (f *flattener) elementOf(stm *ir.Stm) func(indices []ir.Atom) ir.Atom {
	switch b := f.b; e := stm.Exp.(type) {
	case *ir.Manifest:
		return func(i []ir.Atom) ir.Atom { return f.element(ir.Var(e.Array), i) }
	case *ir.Iota:
		return func(i []ir.Atom) ir.Atom {
			return b.Apply(prim.Add, e.Start, b.Apply(prim.Mul, e.Stride, b.Convert(stm.Results[0].Type.Elem, i[0])))
		}
	case *ir.Replicate:
		return func(i []ir.Atom) ir.Atom { return f.element(e.Value, i[len(i)-b.TypeOf(e.Value).Rank():]) }
	case *ir.ArrayLit:
		return func(i []ir.Atom) ir.Atom { return f.ofRows(e.Rows, 0, i) }
	case *ir.Concat:
		return func(i []ir.Atom) ir.Atom { return f.ofParts(e.Arrays, i) }
	default:
		return nil
	}
}

// ofRows emits an element of an array literal, given its rows from the first on.
func (f *flattener) ofRows(rows []ir.Atom, first int, indices []ir.Atom) ir.Atom {
	half := len(rows) / 2
	if half == 0 {
		return f.element(rows[0], indices[1:])
	}
	return f.chooseOne(f.b.Apply(prim.Lt, indices[0], ir.Int(int64(first+half))),
		func() ir.Atom { return f.ofRows(rows[:half], first, indices) },
		func() ir.Atom { return f.ofRows(rows[half:], first+half, indices) })
}

// ofParts emits an element of a concatenation.
func (f *flattener) ofParts(parts []ir.Name, indices []ir.Atom) ir.Atom {
	first := ir.Var(parts[0])
	here := func() ir.Atom { return f.element(first, indices) }
	if len(parts) == 1 {
		return here()
	}
	return f.chooseOne(f.b.Apply(prim.Lt, indices[0], f.length(first)), here, func() ir.Atom {
		return f.ofParts(parts[1:], append([]ir.Atom{f.b.Apply(prim.Sub, indices[0], f.length(first))}, indices[1:]...))
	})
}

// updateOf returns what an Update or FlatUpdate writes to, what it writes, and where
// in the first each element of the second goes.
func (f *flattener) updateOf(update ir.Exp) (dest, value ir.Atom, destination func(from []ir.Atom) []ir.Atom) {
	if e, ok := update.(*ir.Update); ok {
		return ir.Var(e.Array), e.Value, func(from []ir.Atom) []ir.Atom { return f.b.InSlice(e.Slice, from) }
	}
	e := update.(*ir.FlatUpdate)
	return ir.Var(e.Array), ir.Var(e.Value), func(from []ir.Atom) []ir.Atom { return f.b.InFlatSlice(e, from) }
}

// update writes in place, with a thread for each element.
func (f *flattener) update(s *space, e ir.Exp) place {
	dest, value, destination := f.updateOf(e)
	at, shape := f.placed(s, dest, owned), f.b.TypeOf(value).Shape
	inner, position := f.elements(s, f.layout(s, shape))
	at.data = f.write(inner, into(at.data), func() []ir.Atom {
		from := f.unravel(position, shape)
		return []ir.Atom{f.ravel(at.offset, destination(from), f.b.TypeOf(dest).Shape), f.element(value, from)}
	})[0]
	return at
}
