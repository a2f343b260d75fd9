package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

func (f *flattener) sweep(s *space, stm *ir.Stm, e *ir.Sweep) {
	ops := slices.Concat(e.Scans, e.Reduces)
	fit := !slices.ContainsFunc(ops, f.isUnfit)
	switch fold := f.asFold(stm, f.Varies); {
	case fit && len(e.Reduces) == 0:
		f.segmentedScan(s, stm, e)
	case fold != nil && f.Varies(e.Axis.Size.Name):
		f.foldInColumns(s, fold)
	case fit && ir.IsReduction(stm) && f.Varies(e.Axis.Size.Name) &&
		!ir.Contributes(e.Body) && !f.survey().Of(e.Body, e.Axis.Index).Irregular():
		f.segmentedReduce(s, stm, e)
	default:
		f.instead(s, stm, func() { f.apart(stm) })
	}
}

// isUnfit reports whether threads cannot apply an operator. One that differs between points
// gets a neutral element from the host, even if there are no points, so that must be small.
func (f *flattener) isUnfit(op *ir.Operator) bool {
	isLarge := func(p ir.Param) bool { return !cost.FitsPrivate(p.Type) }
	return op != nil && (slices.ContainsFunc(op.Left, f.isRagged) ||
		slices.ContainsFunc(op.Left, isLarge) && slices.ContainsFunc(ir.Free(op), f.Varies) ||
		f.survey().Of(op.Body, slices.Concat(op.Left, op.Right)...).Ragged())
}

// apart emits a construct as a map, and then each operator or target by itself.
func (f *flattener) apart(stm *ir.Stm) {
	scatters := ir.Is[*ir.Scatter](stm)
	f.b.Define(stm.Results, operators.Apart(f.b, stm, func(op *ir.Operator) (*ir.Operator, bool) {
		if scatters && f.combinesElements(op) || !scatters && !f.isUnfit(op) {
			return nil, true
		}
		return operators.Column(f.b, op, f.defs()), false
	})...)
}

// segmentedScan flattens a sweep that only maps and scans.
func (f *flattener) segmentedScan(s *space, stm *ir.Stm, e *ir.Sweep) {
	inner, g := f.along(s, e.Axis)
	f.distribute(inner, e.Body)
	var regular []ir.Atom
	taken := map[ir.Atom]bool{}
	for i, value := range e.Body.Results {
		if !f.AnyVaries(f.b.TypeOf(value).Shape...) {
			regular = append(regular, value)
			continue
		}
		f.flush(inner, e.Body.Results)
		f.view(stm.Results[i], f.joined(inner, g, value, taken))
	}
	var columns []ir.Atom
	if len(e.Scans) == 0 {
		columns = f.columns(inner, func() []ir.Atom { return regular })
	} else {
		columns = f.scanSegments(inner, e.Axis.Index.Atom(), e.Scans, func() []ir.Atom { return regular })
	}
	for _, p := range stm.Results {
		if row := p.Type.Row().Shape; !f.AnyVaries(row...) {
			offset := f.derive(func() ir.Atom { return f.b.Apply(prim.Mul, f.start(g, ir.Var(s.index)), f.count(row)) })
			f.view(p, place{data: f.flat(columns[0]), offset: offset, owner: s.index, compact: true})
			columns = columns[1:]
		}
	}
}

// together returns fresh compact data with the arrays of all points of s. Data
// that is taken is some other result already.
func (f *flattener) together(s *space, array ir.Atom, taken map[ir.Atom]bool) ir.Atom {
	data := f.placed(s, array, compact).data
	if taken[data] {
		return f.b.Copy(data)
	}
	taken[data] = true
	return data
}

// joined returns the place at which each segment of g has the arrays of its
// elements, which are the points of inner, end to end.
func (f *flattener) joined(inner *space, g *segments, array ir.Atom, taken map[ir.Atom]bool) place {
	data, rows := f.together(inner, array, taken), f.layout(inner, f.b.TypeOf(array).Shape)
	offset := f.derive(func() ir.Atom { return f.start(rows, f.start(g, ir.Var(g.of.index))) })
	return place{data: data, offset: offset, owner: g.of.index, compact: true}
}

// scanSegments scans the first values of each point of inner within the segment
// that it has this position in, and returns a column for each value.
func (f *flattener) scanSegments(inner *space, position ir.Atom, ops []*ir.Operator, build func() []ir.Atom) []ir.Atom {
	b, op := f.b, sideBySide(ops)
	byNumber := slices.ContainsFunc(ir.Free(op), f.Varies)
	lifted := f.byFlags(op)
	if byNumber {
		lifted = f.byNumbers(inner.parent, op)
	}
	return f.scan(inner, []*ir.Operator{lifted}, func() []ir.Atom {
		values, first := build(), b.Apply(prim.Eq, position, ir.Int(0))
		if !byNumber {
			return append([]ir.Atom{first}, values...)
		}
		operands := values[:len(op.Neutral)]
		operands = b.When(first, func() []ir.Atom { return b.Combine(op, op.Neutral, operands) }, operands)
		return slices.Concat([]ir.Atom{ir.Var(inner.parent.index)}, operands, values[len(operands):])
	})[1:]
}

// sideBySide returns one operator that applies them all.
func sideBySide(ops []*ir.Operator) *ir.Operator {
	all := &ir.Operator{Body: &ir.Body{}}
	for _, op := range ops {
		all.Neutral, all.Left, all.Right = append(all.Neutral, op.Neutral...), append(all.Left, op.Left...), append(all.Right, op.Right...)
		all.Body.Stms, all.Body.Results = append(all.Body.Stms, op.Body.Stms...), append(all.Body.Results, op.Body.Results...)
	}
	return all
}

// byFlags lifts an operator to operands that say whether a segment starts in them.
func (f *flattener) byFlags(op *ir.Operator) *ir.Operator {
	b := f.b
	return b.Operator(append([]ir.Atom{ir.Bool(false)}, op.Neutral...), false, func(left, right []ir.Atom) []ir.Atom {
		return append([]ir.Atom{b.Apply(prim.Or, left[0], right[0])}, b.When(b.Apply(prim.Not, right[0]),
			func() []ir.Atom { return b.Combine(op, left[1:], right[1:]) }, right[1:])...)
	})
}

// byNumbers lifts an operator that differs between the points of s to operands that
// say which point they end in. The neutral element is in none.
func (f *flattener) byNumbers(s *space, op *ir.Operator) *ir.Operator {
	b, neutral := f.b, []ir.Atom{ir.Int(-1)}
	for _, p := range op.Left {
		neutral = append(neutral, b.Zeros(p.Type))
	}
	return b.Operator(neutral, false, func(left, right []ir.Atom) []ir.Atom {
		return b.When(b.Apply(prim.Le, ir.Int(0), right[0]), func() []ir.Atom {
			return append(right[:1:1], b.When(b.Apply(prim.Eq, left[0], right[0]), func() []ir.Atom {
				return f.point(s, right[0], func() []ir.Atom { return b.Combine(op, left[1:], right[1:]) })
			}, right[1:])...)
		}, left)
	})
}

// segmentedReduce is for a reduction that cannot be a Fold. A point's own thread folds
// a short segment. A long one is cut into pieces, each for a thread, and a scan combines
// those. No memory is needed for single elements.
func (f *flattener) segmentedReduce(s *space, stm *ir.Stm, e *ir.Sweep) {
	b, size, piece := f.b, e.Axis.Size, ir.Int(f.piece)
	fold := func(first, count ir.Atom) []ir.Atom {
		axis, results := b.Axis(count), f.fresh(stm.Results)
		body := b.Body(func() []ir.Atom {
			b.Bind([]ir.Param{e.Axis.Index}, &ir.Identity{Value: b.Apply(prim.Add, first, axis.Index.Atom())})
			return b.Splice(e.Body)
		})
		sweep := ir.Copied(b, &ir.Sweep{Reduces: e.Reduces, Axis: axis, Body: body})
		b.Emit(&ir.Stm{Certs: b.Certs, Exp: sweep, Results: results, Attrs: []string{"sequential"}, Pos: b.Pos})
		return ir.Atoms(results)
	}
	pieces := f.derive(func() ir.Atom {
		return b.Apply(prim.Select, b.Apply(prim.Lt, piece, size), operators.CeilDiv(b, size, piece), ir.Int(0))
	})
	g := f.layout(s, []ir.Atom{pieces})
	inner, position := f.elements(s, g)
	partial := f.columns(inner, func() []ir.Atom {
		first := b.Apply(prim.Mul, position, piece)
		return fold(first, b.Apply(prim.Min, piece, b.Apply(prim.Sub, size, first)))
	})
	parts := f.fresh(stm.Results)
	for i, column := range partial {
		f.define(parts[i], func() ir.Atom { return b.Reshape(b.At(column, ir.Var(inner.index)), parts[i].Type.Shape) })
	}
	totals := f.scanSegments(inner, position, e.Reduces, func() []ir.Atom { return ir.Atoms(parts) })
	f.Postpone(stm.Results, func() {
		b.Define(stm.Results, b.If(b.Apply(prim.Lt, piece, size), func() []ir.Atom {
			last := b.Apply(prim.Sub, b.At(g.ends, ir.Var(s.index)), ir.Int(1))
			return b.Copies(b.RowsAt(totals, last))
		}, func() []ir.Atom { return fold(ir.Int(0), size) })...)
	})
}
