package differentiate

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

// restater replaces a statement by others of the same value that have simpler rules.
// What it emits directly, such as the position of a maximum, is not differentiated.
type restater struct {
	emitter
	*activity
	// next takes each statement that is, which may come back here.
	next func(*ir.Stm)
	// divides is set if products of floats have a rule of their own.
	divides bool
}

// differentiated hands on what build emits.
func (r restater) differentiated(build func()) {
	for _, stm := range r.Collect(build) {
		r.markStatement(stm)
		r.next(stm)
	}
}

// restateSweep leaves sweeps that only map and add, and lone scans and reductions of
// whole arrays. It reports whether it did anything.
func (r restater) restateSweep(stm *ir.Stm, e *ir.Sweep) bool {
	ops := slices.Concat(e.Scans, e.Reduces)
	if !slices.ContainsFunc(ops, func(op *ir.Operator) bool { return r.positions(op.Left) != nil && !r.isSum(op) }) {
		return false
	}
	op, isScan := ops[0], len(e.Scans) > 0
	lone := len(stm.Results) == len(op.Left) && len(componentsOf(op)) == 1
	if lone && !isScan && isExtreme(primitiveOf(op)) {
		r.findExtreme(stm, e)
		return true
	}
	arrays := operandArrays(e.Axis, e.Body)
	if !lone || arrays == nil {
		r.splitSweep(stm, e)
		return true
	}
	column := operators.OnColumns(r.Builder, op)
	if column == nil {
		return false
	}
	r.differentiated(func() {
		r.Define(stm.Results, operators.FoldColumns(r.Builder, isScan, e.Axis.Size, arrays, func(j ir.Atom) *ir.Operator {
			column.Neutral = r.RowsAt(op.Neutral, j)
			return column
		})...)
	})
	return true
}

// guardSweep puts a sweep in a branch that is not taken if it has no points.
func (r restater) guardSweep(stm *ir.Stm, e *ir.Sweep) {
	empty := r.Nested(func() []ir.Atom {
		results := list.Map(stm.Results, func(p ir.Param) ir.Atom { return r.Zeros(p.Type) })
		for _, c := range foldsOf(e)[len(e.Scans):] {
			for k, i := range c.positions {
				results[i] = r.Copy(c.op.Neutral[k])
			}
		}
		return results
	})
	r.guard(stm, e.Axis.Size, empty)
}

// guard puts a sweep or loop in a branch, which runs empty instead unless extent is positive, or true.
func (r restater) guard(stm *ir.Stm, extent ir.Atom, empty *ir.Body) {
	guarded := r.Nested(func() []ir.Atom { return r.LetAll(r.Like(ir.Atoms(stm.Results)), stm.Exp) })
	guarded.Stms[0].Attrs = stm.Attrs
	r.differentiated(func() {
		r.Bind(stm.Results, &ir.If{Cond: r.Apply(prim.Lt, r.Zeros(r.TypeOf(extent)), extent), Then: guarded, Else: empty})
	})
}

// splitSweep separates the map from each component of each operator, but for the
// reductions of units, which must stay with the contributions that they stand for.
func (r restater) splitSweep(stm *ir.Stm, e *ir.Sweep) {
	var parts []component
	var staying []int
	head := &ir.Sweep{Axis: e.Axis}
	for _, whole := range foldsOf(e) {
		if op := whole.op; !whole.isScanOf(e) && len(op.Left) == 1 && (isUnit(op.Left[0]) || r.isSum(op)) {
			head.Reduces, staying = append(head.Reduces, op), append(staying, whole.positions...)
			continue
		}
		for _, c := range componentsOf(whole.op) {
			parts = append(parts, component{c.op, ir.Permuted(whole.positions, c.positions)})
		}
	}
	staying = append(staying, ir.InOrder(len(stm.Results))[e.Folded():]...)
	results, values := ir.Permuted(stm.Results, staying), ir.Permuted(e.Body.Results, staying)
	arrayOf := func(value ir.Atom) ir.Atom {
		at := slices.Index(values[len(head.Reduces):], value)
		if at >= 0 {
			return results[len(head.Reduces)+at].Atom()
		}
		values, results = append(values, value), append(results, r.Param("", ir.ArrayOf(r.TypeOf(value), e.Axis.Size)))
		return results[len(results)-1].Atom()
	}
	arrays := list.Map(parts, func(c component) []ir.Atom { return list.Map(ir.Permuted(e.Body.Results, c.positions), arrayOf) })
	head.Body = &ir.Body{Stms: e.Body.Stms, Results: values}
	r.differentiated(func() {
		r.Emit(stm.Binding(results, head))
		for i, c := range parts {
			r.Define(ir.Permuted(stm.Results, c.positions), operators.Fold(r.Builder, c.op, c.isScanOf(e), e.Axis.Size, arrays[i])...)
		}
	})
}

// findExtreme finds where a minimum or maximum first is, and runs the body there.
func (r restater) findExtreme(stm *ir.Stm, e *ir.Sweep) {
	kind, neutral := primitiveOf(e.Reduces[0]), e.Reduces[0].Neutral[0]
	search := r.Operator([]ir.Atom{neutral, ir.Int(-1)}, true, func(x, y []ir.Atom) []ir.Atom {
		best := r.Apply(kind, x[0], y[0])
		earlier := r.Apply(prim.Or, r.Apply(prim.Ne, best, x[0]), r.Apply(prim.Lt, y[1], x[1]))
		return []ir.Atom{best, r.Apply(prim.Select, r.Apply(prim.And, r.Apply(prim.Eq, best, y[0]), earlier), y[1], x[1])}
	})
	valueAt := func(i ir.Atom) []ir.Atom {
		return r.Inline(e.Body, map[ir.Name]ir.Atom{e.Axis.Index.Name: i})
	}
	found := r.Reduce(e.Axis.Size, search, func(i ir.Atom) []ir.Atom { return []ir.Atom{valueAt(i)[0], i} })[1]
	r.differentiated(func() {
		r.Define(stm.Results, r.If(r.Apply(prim.Lt, found, ir.Int(0)), ir.Just(neutral), func() []ir.Atom { return valueAt(found) })...)
	})
}

// restateScatter leaves scatters of whole arrays to one target, which overwrite, add
// or multiply.
func (r restater) restateScatter(stm *ir.Stm, e *ir.Scatter) bool {
	arrays := operandArrays(e.Axis, e.Body)
	op := e.Targets[0].Combine
	if arrays == nil || len(e.Targets) > 1 || op != nil && len(componentsOf(op)) > 1 {
		r.splitScatter(stm, e)
		return true
	}
	w, n := writesOf(stm, e, arrays)[0], e.Axis.Size
	if op == nil || r.isSum(op) || r.divides && isFloatProduct(op) {
		return false
	}
	switch kind, column := primitiveOf(op), operators.OnColumns(r.Builder, op); {
	case isExtreme(kind):
		r.findExtremes(w, n, kind)
	case column != nil:
		column.Neutral = list.Map(op.Neutral, func(row ir.Atom) ir.Atom { return r.readOrZeros(row, []ir.Atom{ir.Int(0)}) })
		r.differentiated(func() { r.Define(w.results, operators.HistogramColumns(r.Builder, w.Target, column, n, arrays)...) })
	default:
		r.histogramBySorting(w, n)
	}
	return true
}

func isFloatProduct(op *ir.Operator) bool {
	return primitiveOf(op) == prim.Mul && op.Left[0].Type.Elem.IsFloat()
}

func (r restater) splitScatter(stm *ir.Stm, e *ir.Scatter) {
	head := &ir.Sweep{Axis: e.Axis, Body: e.Body}
	operands := r.SweepResults(head)
	r.differentiated(func() { r.Emit(stm.Binding(operands, head)) })
	for _, w := range writesOf(stm, e, ir.Atoms(operands)) {
		parts := []component{{nil, ir.InOrder(len(w.Dests))}}
		if w.Combine != nil {
			parts = componentsOf(w.Combine)
		}
		for _, part := range parts {
			if part.op != nil {
				part.op = ir.Copied(r.Builder, part.op)
			}
			r.differentiated(func() {
				arrays := slices.Concat(w.indices, ir.Permuted(w.values, part.positions))
				r.Define(ir.Permuted(w.results, part.positions), r.Scatter(ir.Vars(ir.Permuted(w.Dests, part.positions)), w.Rank, part.op, e.Axis.Size, r.rowsOf(arrays))...)
			})
		}
	}
}

// findExtremes finds the first value that wins each bin, and reads it. The destination
// comes before all values.
func (r restater) findExtremes(w write, n ir.Atom, kind prim.Op) {
	dest, values, nobody := ir.Var(w.Dests[0]), w.values[0], ir.Int(math.MaxInt64)
	shape := r.TypeOf(dest).Shape
	best := r.Scatter([]ir.Atom{r.Copy(dest)}, w.Rank, r.Primitive(kind, w.Combine.Neutral[0]), n, r.rowsOf(slices.Concat(w.indices, w.values)))[0]
	winners := r.Replicate(ir.Type{Elem: prim.I64, Shape: shape}, nobody)
	winners = r.Scatter([]ir.Atom{winners}, w.Rank, r.Primitive(prim.Min, nobody), n, func(i ir.Atom) []ir.Atom {
		bin := r.RowsAt(w.indices, i)
		wins := r.Apply(prim.Eq, r.At(values, i), r.readOrZeros(best, bin))
		bin[0] = r.Apply(prim.Select, wins, bin[0], ir.Int(-1))
		return append(bin, i)
	})[0]
	r.differentiated(func() {
		r.Define(w.results, r.MapNest(shape, func(bin []ir.Atom) []ir.Atom {
			winner, old := r.At(winners, bin...), r.At(dest, bin...)
			stays := r.Apply(prim.Or, r.Apply(prim.Eq, winner, nobody), r.Apply(prim.Eq, old, r.At(best, bin...)))
			return r.If(stays, ir.Just(old), func() []ir.Atom { return r.RowsAt(w.values, winner) })
		})...)
	})
}

// histogramBySorting brings the values of each bin together, in their order, and
// scans those segments.
func (r restater) histogramBySorting(w write, n ir.Atom) {
	dests := ir.Vars(w.Dests)
	shape := r.TypeOf(dests[0]).Shape[:w.Rank]
	bins := r.Poly(ir.Product(shape...))
	keys, order := r.sorted(n, bins, func(i ir.Atom) ir.Atom {
		bin := r.RowsAt(w.indices, i)
		return r.Apply(prim.Select, r.InBounds(bin, shape), r.Ravel(bin, shape), bins)
	})
	// differs tells whether the key at i is not that at a neighbouring place.
	differs := func(i ir.Atom, step int64) ir.Atom {
		beside := []ir.Atom{r.plus(i, step)}
		outside := r.Apply(prim.Not, r.InBounds(beside, []ir.Atom{n}))
		return r.Apply(prim.Or, outside, r.Apply(prim.Ne, r.At(keys, i), r.readOrZeros(keys, beside)))
	}
	ends := r.Scatter([]ir.Atom{r.Replicate(ir.ArrayOf(ir.Scalar(prim.I64), bins), ir.Int(-1))}, 1, nil, n, func(i ir.Atom) []ir.Atom {
		return []ir.Atom{r.Apply(prim.Select, differs(i, 1), r.At(keys, i), ir.Int(-1)), i}
	})[0]
	r.differentiated(func() {
		segmented := r.Operator(append([]ir.Atom{ir.Bool(false)}, w.Combine.Neutral...), false, func(x, y []ir.Atom) []ir.Atom {
			values := r.If(y[0], ir.Just(y[1:]...), func() []ir.Atom { return r.Combine(w.Combine, x[1:], y[1:]) })
			return append([]ir.Atom{r.Apply(prim.Or, x[0], y[0])}, values...)
		})
		scanned := r.Scan(n, segmented, func(i ir.Atom) []ir.Atom {
			return append([]ir.Atom{differs(i, -1)}, r.RowsAt(w.values, r.At(order, i))...)
		})[1:]
		r.Define(w.results, r.MapNest(shape, func(bin []ir.Atom) []ir.Atom {
			end, old := r.At(ends, r.Ravel(bin, shape)), r.RowsAt(dests, bin...)
			return r.If(r.Apply(prim.Lt, end, ir.Int(0)), ir.Just(old...), func() []ir.Atom { return r.Combine(w.Combine, old, r.RowsAt(scanned, end)) })
		})...)
	})
}

// sorted is a stable radix sort of n keys from zero to most. It also returns where
// each came from.
func (b emitter) sorted(n, most ir.Atom, key func(i ir.Atom) ir.Atom) (keys, order ir.Atom) {
	bit := b.Axis(b.Apply(prim.Sub, ir.Int(64), b.Convert(prim.I64, b.Apply(prim.Clz, most))))
	start := b.Tabulate(n, func(i ir.Atom) []ir.Atom { return []ir.Atom{key(i), i} })
	last := b.Loop(bit, start, func(state []ir.Atom) []ir.Atom {
		digit := func(i ir.Atom) ir.Atom {
			return b.Apply(prim.And, b.Apply(prim.Shr, b.At(state[0], i), bit.Index.Atom()), ir.Int(1))
		}
		ones := b.Scan(n, b.sum(ir.Scalar(prim.I64)), func(i ir.Atom) []ir.Atom { return []ir.Atom{digit(i)} })[0]
		dests := list.Map(state, func(a ir.Atom) ir.Atom { return b.Scratch("", b.TypeOf(a)) })
		return b.Scatter(dests, 1, nil, n, func(i ir.Atom) []ir.Atom {
			sofar := b.At(ones, i)
			ifOne := b.mirrored(b.Apply(prim.Sub, b.At(ones, b.plus(n, -1)), sofar), n)
			place := b.Apply(prim.Select, b.Apply(prim.Eq, digit(i), ir.Int(0)), b.Apply(prim.Sub, i, sofar), ifOne)
			return append([]ir.Atom{place}, b.RowsAt(state, i)...)
		})
	})
	return last[0], last[1]
}
