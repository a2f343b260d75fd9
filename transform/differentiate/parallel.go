package differentiate

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// keeping spares the return pass of a map the dear values that the map yields, and the
// scalars that its inner sweeps reduce to, for which it adds results. A sweep that only
// reduces keeps nothing, since it often need not run at all. It returns an array of each.
func (r *puller) keeping(stm *ir.Stm, e *ir.Sweep, results []ir.Param) (*ir.Stm, map[ir.Name]ir.Atom) {
	folded, kept := e.Folded(), map[ir.Name]ir.Atom{}
	if folded == len(results) {
		return stm, nil
	}
	var more []ir.Param
	yields := slices.Clip(e.Body.Results)
	for _, inner := range e.Body.Stms {
		isSweep := ir.Is[*ir.Sweep](inner)
		if cheap, float := isCheap(inner); !isSweep && (cheap || !float) {
			continue
		}
		for _, p := range inner.Results {
			if at := slices.Index(e.Body.Results[folded:], p.Atom()); at >= 0 {
				kept[p.Name] = results[folded+at].Atom()
			} else if isSweep && !isArray(p) && !isUnit(p) {
				more, yields = append(more, r.Param(p.Hint, ir.ArrayOf(p.Type, e.Axis.Size))), append(yields, p.Atom())
				kept[p.Name] = more[len(more)-1].Atom()
			}
		}
	}
	longer := &ir.Sweep{Scans: e.Scans, Reduces: e.Reduces, Axis: e.Axis, Body: &ir.Body{Stms: e.Body.Stms, Results: yields}}
	return stm.Binding(slices.Concat(stm.Results, more), longer), kept
}

// pullSweep gets a sweep that restateSweep has left alone.
func (r *puller) pullSweep(stm *ir.Stm, e *ir.Sweep, kept map[ir.Name]ir.Atom, seeds []term) {
	// Each operand of a scan gets an array of adjoints, and that of a reduction one for all.
	adjoints := valuesOf(seeds)
	for _, c := range foldsOf(e) {
		own := ir.Permuted(adjoints, c.positions)
		if slices.ContainsFunc(own, present) && !r.isSum(c.op) {
			r.pullFold(stm, e, c.op, own)
			return
		}
		for _, k := range list.Positions(own, present) {
			i, neutral := c.positions[k], c.op.Neutral[k]
			if !c.isScanOf(e) {
				r.give(neutral, adjoints[i])
				continue
			}
			adjoints[i] = r.reversed(r.Scan(e.Axis.Size, r.sum(c.op.Left[k].Type), r.rowsOf([]ir.Atom{r.reversed(adjoints[i])}))[0])
			if r.has(neutral) {
				r.give(neutral, r.readOrZeros(adjoints[i], []ir.Atom{ir.Int(0)}))
			}
		}
	}
	r.pullMap(stm, e.Axis, e.Body, kept, func(index ir.Atom) []ir.Atom {
		for _, i := range list.Positions(adjoints, present) {
			if i < ir.OperandCount(e.Scans) || i >= e.Folded() {
				adjoints[i] = r.At(adjoints[i], index)
			}
		}
		return adjoints
	})
}

// pullMap emits the return pass of a body at each index. What it adds to a free variable
// becomes a reduction, a mapped result or a histogram, by the reach of the term, or else
// goes to an accumulator.
func (r *puller) pullMap(stm *ir.Stm, axis ir.Axis, body *ir.Body, kept map[ir.Name]ir.Atom, seeds generator) {
	s := r.newScope(nil)
	e := &ir.Sweep{Axis: r.Axis(axis.Size), Body: &ir.Body{}}
	index := e.Axis.Index.Atom()
	s.index, s.count = index.Name, axis.Size
	r.mark(e.Axis.Index, r.has(axis.Size))
	var sums, others []export
	e.Body.Stms = r.within(s, func() {
		values := map[ir.Name]ir.Atom{axis.Index.Name: index}
		body := ir.Renamed(r.Builder, body, values)
		for _, name := range slices.Sorted(maps.Keys(kept)) {
			r.known[values[name].Name] = r.At(kept[name], index)
		}
		t := r.run(body, nil)
		r.backward(t, list.Map(seeds(index), func(seed ir.Atom) term { return term{value: seed} }))
		r.give(axis.Size, r.take(index).value)
		sums, others = r.exportsOfSweep()
	})
	r.Emit(s.before...)
	for _, x := range sums {
		e.Reduces, e.Body.Results = append(e.Reduces, r.sum(r.TypeOf(x.value))), append(e.Body.Results, x.value)
	}
	for _, x := range others {
		e.Body.Results = append(e.Body.Results, x.value)
		for _, d := range x.moving {
			e.Body.Results = append(e.Body.Results, x.slice[d].Start)
		}
	}

	params := r.SweepResults(e)
	closed := r.Accumulate(list.Map(ir.Vars(s.opened.arrays), r.takeOwned), func(open []ir.Atom) {
		r.Emit(stm.Binding(params, ir.Substitute(e, ir.Bindings(s.opened.names, open))))
	})
	for i, array := range s.opened.arrays {
		r.hand(ir.Var(array), closed[i])
	}
	results := ir.Atoms(params)
	for _, x := range slices.Concat(sums, others) {
		values, starts := results[0], results[1:][:len(x.moving)]
		if results = results[1+len(starts):]; x.reach != roaming {
			r.receive(x, values)
			continue
		}
		r.addEach(ir.Var(x.array), values, func(i []ir.Atom) []ir.Atom {
			rank := r.TypeOf(starts[0]).Rank()
			for k, d := range x.moving {
				x.slice[d].Start = r.At(starts[k], i[:rank]...)
			}
			return r.InSlice(x.slice, i[rank:])
		})
	}
}

// pullFold is the rule for a lone scan or reduction with any operator. It finds the adjoint
// of each prefix, and then treats the steps from one prefix to the next as a map.
func (r *puller) pullFold(stm *ir.Stm, e *ir.Sweep, op *ir.Operator, seeds []ir.Atom) {
	n, xs, active := e.Axis.Size, operandArrays(e.Axis, e.Body), r.positions(op.Left)
	if len(e.Reduces) > 0 && isFloatProduct(op) && !r.program.nested {
		r.pullProduct(n, op.Neutral[0], xs[0], seeds[0])
		return
	}
	seeds = list.Map(active, func(i int) ir.Atom { return r.orZeros(seeds[i], stm.Results[i].Type) })
	var prefixes []ir.Atom
	var adjointAt generator
	if len(e.Scans) > 0 {
		prefixes = list.Map(ir.Atoms(stm.Results), r.Alias)
		adjointAt = r.rowsOf(r.prefixAdjoints(n, op, xs, prefixes, active, seeds))
	} else {
		prefixes = r.Scan(n, ir.Copied(r.Builder, op), r.rowsOf(xs))
		flipped := r.Operator(op.Neutral, false, func(later, earlier []ir.Atom) []ir.Atom { return r.Combine(op, earlier, later) })
		suffixes := list.Map(r.Scan(n, flipped, func(j ir.Atom) []ir.Atom { return r.RowsAt(xs, r.mirrored(j, n)) }), r.reversed)
		adjointAt = func(i ir.Atom) []ir.Atom {
			next := r.plus(i, 1)
			return r.If(r.Apply(prim.Eq, next, n), ir.Just(seeds...), func() []ir.Atom {
				return r.pull(op, r.RowsAt(prefixes, i), r.RowsAt(suffixes, next), active, seeds)
			})
		}
		for k, i := range active {
			if r.has(op.Neutral[i]) {
				r.give(op.Neutral[i], r.If(r.Apply(prim.Eq, n, ir.Int(0)), ir.Just(seeds[k]), r.justZeros(op.Left[i].Type))[0])
			}
		}
	}
	axis := r.Axis(n)
	steps := r.Nested(func() []ir.Atom {
		i := axis.Index.Atom()
		before := r.If(r.Apply(prim.Eq, i, ir.Int(0)), ir.Just(op.Neutral...), func() []ir.Atom { return r.RowsAt(prefixes, r.plus(i, -1)) })
		return ir.Permuted(r.Combine(op, before, r.RowsAt(xs, i)), active)
	})
	r.pullMap(stm, axis, steps, nil, adjointAt)
}

// prefixAdjoints solves g[i] = seeds[i] + g[i+1] * d(ys[i] op xs[i+1])/d(ys[i]) by one scan
// from the end, without forming Jacobians. A stretch of indices is summed up by the prefix
// at its start, the operands that it spans, and what its seeds add to that prefix. The
// operator is associative, so one pull through those operands crosses the whole stretch.
func (r *puller) prefixAdjoints(n ir.Atom, op *ir.Operator, xs, ys []ir.Atom, active []int, seeds []ir.Atom) []ir.Atom {
	width := len(op.Left)
	type stretch struct{ prefix, operands, adjoint []ir.Atom }
	parts := func(s []ir.Atom) stretch { return stretch{s[1 : 1+width], s[1+width : 1+2*width], s[1+2*width:]} }
	// A flag tells a real stretch from the neutral element.
	empty := slices.Concat([]ir.Atom{ir.Bool(false)}, op.Neutral, op.Neutral, list.Map(active, func(i int) ir.Atom { return r.Zeros(op.Left[i].Type) }))
	join := r.Operator(empty, false, func(later, earlier []ir.Atom) []ir.Atom {
		return r.If(r.Apply(prim.And, later[0], earlier[0]), func() []ir.Atom {
			first, second := parts(earlier), parts(later)
			adjoint := r.pull(op, first.prefix, first.operands, active, second.adjoint)
			for i := range adjoint {
				adjoint[i] = r.add(first.adjoint[i], adjoint[i])
			}
			return slices.Concat(earlier[:1], first.prefix, r.Combine(op, first.operands, second.operands), adjoint)
		}, func() []ir.Atom { return r.If(later[0], ir.Just(later...), ir.Just(earlier...)) })
	})
	all := r.Scan(n, join, func(j ir.Atom) []ir.Atom {
		i := r.mirrored(j, n)
		next := r.Apply(prim.Min, r.plus(i, 1), r.plus(n, -1)) // nothing is pulled through the last
		return slices.Concat([]ir.Atom{ir.Bool(true)}, r.RowsAt(ys, i), r.RowsAt(xs, next), r.RowsAt(seeds, i))
	})
	return list.Map(parts(all).adjoint, r.reversed)
}

// A product of floats is summed up by the product of its factors that are not zero, and
// the number that are. That gives the first derivative only.

func (f formula) factor(x ir.Atom) []ir.Atom {
	zero := f.isZero(x)
	return []ir.Atom{f.pick(zero, f.num(1), x), f.Convert(prim.I64, zero)}
}

// cofactor is the seed times the product of all the factors but x.
func (f formula) cofactor(x, seed, product, zeros ir.Atom) ir.Atom {
	own := f.factor(x)
	return f.pick(f.Apply(prim.Eq, zeros, own[1]), f.mul(seed, f.div(product, own[0])), f.num(0))
}

func (r *puller) pullProduct(n, neutral, xs, seed ir.Atom) {
	f := formula{r.emitter, r.TypeOf(xs).Elem}
	ops := []*ir.Operator{r.Primitive(prim.Mul, f.num(1)), r.sum(ir.Scalar(prim.I64))}
	all, first := r.Sweep(n, nil, ops, func(i ir.Atom) []ir.Atom { return f.factor(r.At(xs, i)) }), f.factor(neutral)
	product, zeros := f.mul(first[0], all[0]), r.add(first[1], all[1])
	r.give(neutral, f.cofactor(neutral, seed, product, zeros))
	r.handRows(xs, n, func(i ir.Atom) ir.Atom { return f.cofactor(r.At(xs, i), seed, product, zeros) })
}

// handRows adds to the first n rows of an array.
func (r *puller) handRows(array, n ir.Atom, row func(i ir.Atom) ir.Atom) {
	if r.has(array) {
		rows := r.Tabulate(n, func(i ir.Atom) []ir.Atom { return []ir.Atom{row(i)} })[0]
		r.accumulate(array, term{slice: []ir.DimIndex{whole(n)}, value: rows, owned: true, fusible: true})
	}
}

// pullScatter gets a scatter that restateScatter has left alone.
func (r *puller) pullScatter(stm *ir.Stm, e *ir.Scatter, seeds []term) {
	w, n := writesOf(stm, e, operandArrays(e.Axis, e.Body))[0], e.Axis.Size
	switch {
	case w.Combine == nil:
		r.pullOverwrite(w, n, seeds)
	case isFloatProduct(w.Combine):
		r.pullProducts(w, n, seeds[0].value)
	default:
		r.handRows(w.values[0], n, func(i ir.Atom) ir.Atom { return r.readOrZeros(seeds[0].value, r.RowsAt(w.indices, i)) })
		r.accumulate(ir.Var(w.Dests[0]), seeds[0])
	}
}

// writersOf emits, for each place that the first n points reach, one of those points. The
// other places stay unwritten, and so cost nothing.
func (b emitter) writersOf(w write, n ir.Atom) ir.Atom {
	writers := b.Scratch("", ir.Type{Elem: prim.I64, Shape: w.results[0].Type.Shape[:w.Rank]})
	return b.Scatter([]ir.Atom{writers}, w.Rank, nil, n, func(i ir.Atom) []ir.Atom { return append(b.RowsAt(w.indices, i), i) })[0]
}

// pullOverwrite gives the adjoint of a place to just one of the values that were written there.
func (r *puller) pullOverwrite(w write, n ir.Atom, seeds []term) {
	shape, writers := w.results[0].Type.Shape[:w.Rank], r.writersOf(w, n)
	for _, k := range list.Positions(seeds, term.exists) {
		row := r.TypeOf(w.values[k]).Row()
		r.handRows(w.values[k], n, func(i ir.Atom) ir.Atom {
			at := r.RowsAt(w.indices, i)
			won := r.Apply(prim.And, r.InBounds(at, shape), r.Apply(prim.Eq, r.readOrZeros(writers, at), i))
			return r.If(won, func() []ir.Atom { return []ir.Atom{r.At(seeds[k].value, at...)} }, r.justZeros(row))[0]
		})
		if dest := ir.Var(w.Dests[k]); r.has(dest) {
			r.hand(dest, r.Scatter([]ir.Atom{r.own(seeds[k], w.results[k].Type)}, w.Rank, nil, n, func(i ir.Atom) []ir.Atom {
				return append(r.RowsAt(w.indices, i), r.Zeros(row))
			})[0])
		}
	}
}

func (r *puller) pullProducts(w write, n, seed ir.Atom) {
	dest, values := ir.Var(w.Dests[0]), w.values[0]
	f, shape := formula{r.emitter, r.TypeOf(dest).Elem}, r.TypeOf(dest).Shape
	bins := r.MapNest(shape, func(bin []ir.Atom) []ir.Atom { return f.factor(r.At(dest, bin...)) })
	for k, op := range []*ir.Operator{r.Primitive(prim.Mul, f.num(1)), r.sum(ir.Scalar(prim.I64))} {
		bins[k] = r.Scatter(bins[k:k+1], w.Rank, op, n, func(i ir.Atom) []ir.Atom { return append(r.RowsAt(w.indices, i), f.factor(r.At(values, i))[k]) })[0]
	}
	cofactor := func(x ir.Atom, bin []ir.Atom) []ir.Atom {
		return []ir.Atom{f.cofactor(x, r.At(seed, bin...), r.At(bins[0], bin...), r.At(bins[1], bin...))}
	}
	r.hand(dest, r.MapNest(shape, func(bin []ir.Atom) []ir.Atom { return cofactor(r.At(dest, bin...), bin) })[0])
	r.handRows(values, n, func(i ir.Atom) ir.Atom {
		bin := r.RowsAt(w.indices, i)
		return r.If(r.InBounds(bin, shape), func() []ir.Atom { return cofactor(r.At(values, i), bin) }, ir.Just(f.num(0)))[0]
	})
}
