package differentiate

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/fusion/fuse"
	"github.com/futhgo/futhgo/transform/fusion/pull"
)

// The adjoint of a convolution's input is made by contributions, which need atomics:
//
//	sweep i < n-2 { d = costly(i); sweep a < 3 { contribute dx[i+a] += d * k[a] } }
//
// If each index of the place is an axis plus an offset, an element can instead solve for
// that axis, and fetch what it gets:
//
//	ds = sweep i < n-2 { costly(i) }
//	dx = sweep p < n { sweep a < 3 reducing (+) { i = p-a; if 0 <= i < n-2 then ds[i] * k[a] else 0 } }
//
// That is done for an accumulator with one contribution, in a nest of fixed sizes. Where
// an axis may be much shorter than its dimension, a branch keeps the contributions for that case.

// gatherer knows the integer arithmetic of a function.
type gatherer struct {
	emitter
	// integers has only those definitions that are integer arithmetic.
	definitions, integers uses.Definitions
}

// gatherContributions takes a tidy function, and leaves it so.
func (p *program) gatherContributions(original *ir.Fun) *ir.Fun {
	if !ir.Contributes(original.Body) {
		return original
	}
	// The adjoint of a flattened window is a map, which is read through a reshape. Pulling
	// speculates, so it is not for a function that may be differentiated again.
	fun := original
	if !p.nested && p.ctx.Enabled(fuse.Pass.Name) && p.ctx.Enabled(pull.Pass.Name) {
		fun = pull.Fun(p.ctx, fun, p.signatures, p.globals)
	}
	known := newActivity(false)
	known.markBody(fun.Body)
	g := gatherer{emitter{ir.BuilderFor(fun, p.globals)}, uses.DefinitionsIn(fun), known.integers}
	var m ir.Mapper
	m.OnBody = func(body *ir.Body) *ir.Body {
		body = m.InBody(body)
		for _, stm := range body.Stms {
			if ir.Is[*ir.OpenAcc](stm) {
				body = g.gathered(body, stm)
			}
		}
		return body
	}
	if body := m.Body(fun.Body); body != fun.Body {
		return p.tidy(g.Finish(fun, body), p.nested)
	}
	return original
}

// gathered returns a body without the accumulator that a statement opens, if it can.
func (g gatherer) gathered(body *ir.Body, open *ir.Stm) *ir.Body {
	accumulator := open.Results[0]
	n := nestOf(body, accumulator.Name)
	if n == nil || !g.isSum(n.contribution.Combine) || !g.solve(n, accumulator.Type.Shape) || g.skipsWork(n) || !n.divide() {
		return body
	}
	top, sum := n.levels[0].stm, none
	return g.Rebuild(body, func(stm *ir.Stm) {
		switch e, closes := stm.Exp.(*ir.CloseAcc); {
		case stm == open:
		case stm == top:
			sum = g.emitSum(n, open, n.emitRest(g.emitter, 0))
		case closes && e.Array == accumulator.Name:
			g.Emit(stm.With(&ir.Identity{Value: sum}))
		default:
			g.Emit(stm)
		}
	})
}

// skipsWork reports whether a branch may keep the nest from most of its space, all of which
// a gather would visit. One that only compares indices is taken to cut off a border.
func (g gatherer) skipsWork(n *nest) bool {
	for depth, l := range n.levels {
		branch, ok := l.stm.Exp.(*ir.If)
		if ok && slices.ContainsFunc(n.levels[depth+1:], func(inner *level) bool {
			return inner.stride != 0 || inner.axis.Size.IsVar() && !g.isBorder(n, branch.Cond)
		}) {
			return true
		}
	}
	return false
}

func (g gatherer) isBorder(n *nest, cond ir.Atom) bool {
	if e := g.definitions.Apply(cond, prim.And, prim.Or, prim.Not); e != nil {
		return !slices.ContainsFunc(e.Args, func(operand ir.Atom) bool { return !g.isBorder(n, operand) })
	}
	e := g.definitions.Apply(cond, prim.Lt, prim.Le)
	return e != nil && !slices.ContainsFunc(variance.New(n.inside.Has, g.integers).Sources(e.Args...), func(name ir.Name) bool { return !n.isAxis(name) })
}

// emitSum returns what the accumulator would be when it is closed.
func (g gatherer) emitSum(n *nest, open *ir.Stm, saved map[ir.Name]ir.Atom) ir.Atom {
	top, array := n.levels[0].stm, dataOf(open.Exp)[0]
	defer g.Under(top.Pos, slices.Concat(open.Certs, top.Certs))()
	gather := func() []ir.Atom { return []ir.Atom{g.emitGather(n, array, saved)} }
	pays := ir.Bool(true)
	for d, l := range n.solved {
		if size := g.TypeOf(array).Shape[d]; !g.covers(n, l, size) {
			pays = g.Apply(prim.And, pays, g.Apply(prim.Le, g.Apply(prim.Shr, size, ir.Int(1)), l.axis.Size))
		}
	}
	if !pays.IsVar() {
		return gather()[0]
	}
	return g.If(pays, gather, func() []ir.Atom {
		accumulator, closed := open.Results[0], g.Param("", open.Results[0].Type)
		receipts := ir.Names(ir.Permuted(top.Results, list.Positions(top.Results, isReceipt)))
		closing := &ir.Stm{Certs: receipts, Exp: &ir.CloseAcc{Array: accumulator.Name}, Results: []ir.Param{closed}, Pos: top.Pos}
		opening := open.With(&ir.OpenAcc{Array: g.Copy(array).Name})
		return g.Inline(&ir.Body{Stms: []*ir.Stm{opening, top, closing}, Results: []ir.Atom{closed.Atom()}}, nil)
	})[0]
}

// solve chooses for each dimension an axis that moves the place along it, and along no
// other. It prefers one that is known to cover the dimension, and then the outermost.
func (g gatherer) solve(n *nest, shape []ir.Atom) bool {
	indices := n.contribution.Indices
	for _, certain := range []bool{true, false} {
		for _, l := range n.axes() {
			index := l.axis.Index.Name
			inner := func(name ir.Name) bool { return name == index || n.inside[name] && !n.isAxis(name) }
			c := g.arithmeticIn(g.integers, inner, index)
			moving := list.Positions(indices, func(a ir.Atom) bool { return !c.invariant(a) })
			if len(moving) != 1 || n.solved[moving[0]] != nil {
				continue
			}
			d := moving[0]
			// The branch has a copy of the nest, which must not contribute to anything else.
			suits := certain && g.covers(n, l, shape[d]) || !certain && l.axis.Size.IsVar() && n.isAlone
			if stride, ok := c.stride(indices[d]); ok && stride*stride == 1 && suits {
				n.solved[d], l.stride = l, stride
			}
		}
	}
	return len(indices) == len(shape) && !slices.Contains(n.solved, nil)
}

// maxMargin is how much shorter than its dimension an axis of unknown size may be.
const maxMargin = 64

// covers reports whether an axis is known to be about as long as a dimension, all of which will be
// visited in its place. It may be shorter by the width of a window, which is another axis.
func (g gatherer) covers(n *nest, l *level, size ir.Atom) bool {
	length, axis := expanded(g.integers, size, 0), expanded(g.integers, l.axis.Size, 0)
	margin := length.Sub(axis)
	if short, constant := margin.Int(); constant {
		count, fixed := axis.Int()
		return short <= count || !fixed && short <= maxMargin
	}
	return !slices.ContainsFunc(ir.Free(margin), func(name ir.Name) bool {
		return slices.Contains(ir.Free(length), name) ||
			!slices.ContainsFunc(n.axes(), func(window *level) bool { return window != l && window.axis.Size.Name == name })
	})
}

// emitGather returns an array plus all that the nest would have added to it, given an
// array of each saved value.
func (g gatherer) emitGather(n *nest, array ir.Atom, saved map[ir.Name]ir.Atom) ir.Atom {
	t := g.TypeOf(array)
	summed := slices.DeleteFunc(n.axes(), func(l *level) bool { return l.stride != 0 })
	space := list.Map(summed, func(l *level) ir.Atom { return g.Apply(prim.Max, l.axis.Size, ir.Int(0)) })
	all := list.FlatMap(n.levels, func(l *level) []*ir.Stm { return l.body.Stms })
	indices := n.contribution.Indices
	place := &ir.Body{Stms: uses.NeededFor(&ir.Body{Stms: all}, indices...), Results: indices}
	return g.MapNest(t.Shape, func(at []ir.Atom) []ir.Atom {
		return []ir.Atom{g.add(g.At(array, at...), g.total(space, t.Elem, func(point []ir.Atom) ir.Atom {
			axes := map[ir.Name]ir.Atom{}
			for k, l := range summed {
				axes[l.axis.Index.Name] = point[k]
			}
			for _, l := range n.solved {
				axes[l.axis.Index.Name] = ir.Int(0)
			}
			exists := ir.Bool(true)
			for d, offset := range g.Inline(place, maps.Clone(axes)) {
				l := n.solved[d]
				i := g.Apply(prim.Mul, g.Apply(prim.Sub, at[d], offset), ir.Int(l.stride))
				exists = g.Apply(prim.And, exists, g.Apply(prim.And, g.Apply(prim.Le, ir.Int(0), i), g.Apply(prim.Lt, i, l.axis.Size)))
				axes[l.axis.Index.Name] = i
			}
			return g.If(exists, func() []ir.Atom {
				return g.Inline(g.Nested(func() []ir.Atom { return n.emitValue(g.emitter, 0, saved) }), axes)
			}, g.justZeros(ir.Scalar(t.Elem)))[0]
		}))}
	})[0]
}
