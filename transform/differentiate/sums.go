package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// The adjoint of an array that every point of a sweep reads is a sum of arrays:
//
//	w = sweep i < n reducing (map2 (+)) { c = costly(i); sweep j < m { c * x[i, j] } }
//
// Moving the sum inwards leaves the nest that a matrix product is written as:
//
//	cs = sweep i < n { costly(i) }
//	w  = sweep j < m { sweep i < n reducing (+) { cs[i] * x[i, j] } }

// maxUnrolled is the longest vector that is summed as so many scalars instead.
const maxUnrolled = 8

func (p *program) interchangeSums(fun *ir.Fun) *ir.Fun {
	b := emitter{ir.BuilderFor(fun, p.globals)}
	var m ir.Mapper
	m.OnOperator = func(op *ir.Operator) *ir.Operator { return op }
	m.OnBody = func(body *ir.Body) *ir.Body { return b.Rebuild(body, func(stm *ir.Stm) { b.interchange(m.Stm(stm)) }) }
	return b.Finish(fun, m.Body(fun.Body))
}

// interchange emits a statement without sums of arrays.
func (b emitter) interchange(stm *ir.Stm) {
	isArraySum := func(op *ir.Operator) bool { return len(op.Left) == 1 && isArray(op.Left[0]) && b.isSum(op) }
	e, ok := stm.Exp.(*ir.Sweep)
	if !ok || !slices.ContainsFunc(e.Reduces, isArraySum) {
		b.Emit(stm)
		return
	}
	defer b.Under(stm.Pos, stm.Certs)()
	s := b.newSplitter(stm)
	var moved, short []int
	var neutrals []ir.Atom
	for _, c := range foldsOf(e) {
		switch neutrals = append(neutrals, c.op.Neutral...); {
		case c.isScanOf(e):
			s.keep(c.positions...)
		case !isArraySum(c.op):
			s.reduces = append(s.reduces, c.op)
			s.keep(c.positions...)
		case isShort(c.op.Left[0].Type):
			short = append(short, c.positions...)
		default:
			moved = append(moved, c.positions...)
		}
	}
	after := list.FlatMap(short, func(i int) []*ir.Stm { return s.unroll(i, neutrals[i]) })
	s.keep(ir.InOrder(len(stm.Results))[e.Folded():]...)
	for _, group := range s.groups(moved) {
		after = append(after, b.Collect(func() { s.sumColumns(group, neutrals) })...)
	}
	s.emitHead()
	b.Emit(after...)
}

func isShort(t ir.Type) bool {
	width, known := t.Shape[0].Int()
	return known && t.Rank() == 1 && 0 < width && width <= maxUnrolled
}

// unroll gives the head a reduction for each element of a sum, and returns what collects them.
func (s *splitter) unroll(position int, neutral ir.Atom) []*ir.Stm {
	result := s.stm.Results[position]
	width, _ := result.Type.Shape[0].Int()
	var totals []ir.Atom
	for j := range width {
		op, total := s.sumFrom(s.At(neutral, ir.Int(j))), s.Param("", result.Type.Row())
		s.stms = append(s.stms, s.Collect(func() { s.yield(total, s.At(s.sweep.Body.Results[position], ir.Int(j))) })...)
		s.reduces, totals = append(s.reduces, op), append(totals, total.Atom())
	}
	return s.Collect(func() { s.Bind([]ir.Param{result}, &ir.ArrayLit{Rows: totals}) })
}

// sumColumns emits the sums of a group, with the axis of its map outermost.
func (s *splitter) sumColumns(g *group, neutrals []ir.Atom) {
	inner := g.stm.Exp.(*ir.Sweep)
	totals := s.Tabulate(inner.Axis.Size, func(j ir.Atom) []ir.Atom {
		e := &ir.Sweep{Axis: s.Axis(s.sweep.Axis.Size)}
		for _, m := range g.members {
			e.Reduces = append(e.Reduces, s.sumFrom(s.At(s.Rearrange(neutrals[m.position], ir.Inverse(m.perm)), j)))
		}
		e.Body = s.Nested(func() []ir.Atom {
			stms := list.Map(inner.Body.Stms, func(stm *ir.Stm) *ir.Stm { return stm.After(g.stm.Certs) })
			column := &ir.Body{Stms: stms, Results: inner.Body.Results}
			return s.replay(g.stm, column, map[ir.Name]ir.Atom{s.sweep.Axis.Index.Name: e.Axis.Index.Atom(), inner.Axis.Index.Name: j})
		})
		results := s.SweepResults(e)
		s.interchange(&ir.Stm{Exp: e, Results: results, Pos: s.stm.Pos})
		return ir.Atoms(results)
	})
	for i, m := range g.members {
		s.Define(s.stm.Results[m.position:][:1], s.Rearrange(totals[i], m.perm))
	}
}
