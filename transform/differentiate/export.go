package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// reach says how a term's slice moves with the index of its scope.
type reach uint8

const (
	// fixed slices stay where they are, so the values are summed.
	fixed reach = iota
	// marching slices step along one dimension, so the values are laid side by side.
	marching
	// roaming slices have a fixed shape, at positions that follow no rule.
	roaming
	irregular
)

// export is a term that leaves a scope. Its slice is in the names of the parent.
type export struct {
	array ir.Name
	term
	reach reach
	// axis is the dimension of the outer value that marching adds.
	axis int
	// moving lists the dimensions whose starts are still in the names of the scope.
	moving []int
}

func (r *puller) reachOf(t term, index ir.Name) reach {
	c := r.arithmetic(index)
	result := fixed
	for _, d := range t.slice {
		stride, ok := c.stride(d.Start)
		switch {
		case !d.Fixed && (!c.invariant(d.Start) || !c.invariant(d.Count) || !c.invariant(d.Stride)):
			return irregular
		case !ok, stride != 0 && result != fixed:
			result = roaming
		case stride != 0:
			result = marching
		}
	}
	return result
}

// export restates a term that is not irregular for the parent of a scope that runs
// count times. The value is still that of one run.
func (r *puller) export(array ir.Name, t term, index ir.Name, count ir.Atom) export {
	c := r.arithmetic(index)
	out := export{array: array, term: term{slice: slices.Clone(t.slice), guarded: t.guarded}, reach: r.reachOf(t, index)}
	var row []ir.Atom
	r.ahead(func() {
		for i, d := range t.slice {
			stride, ok := c.stride(d.Start)
			switch {
			case !d.Fixed:
				out.slice[i] = ir.Span(c.atZero(d.Start), c.atZero(d.Count), c.atZero(d.Stride))
				row = append(row, out.slice[i].Count)
			case ok && stride == 0:
				out.slice[i].Start = c.atZero(d.Start)
			case out.reach == marching:
				out.slice[i], out.axis = ir.Span(c.atZero(d.Start), count, ir.Int(stride)), len(row)
			default:
				out.moving = append(out.moving, i)
			}
		}
	})
	// A scope that never runs has shown no index to be in range.
	out.guarded = out.guarded || out.reach == fixed
	out.value = r.Reshape(t.value, append(row, r.TypeOf(ir.Var(array)).Shape[len(t.slice):]...))
	return out
}

// receive adds a fixed or marching export, given the sum or the array of its values.
func (r *puller) receive(e export, value ir.Atom) {
	if e.reach == marching {
		value = r.Rearrange(value, slices.Insert(ir.InOrder(r.TypeOf(value).Rank())[1:], e.axis, 0))
	}
	r.accumulate(ir.Var(e.array), term{slice: e.slice, value: value, guarded: e.guarded, owned: true, fusible: true})
}

// Each term that leaves a map takes an array, and a roaming one a histogram too.
const (
	// Beyond maxApart, the roaming elements of one array share a histogram.
	maxApart = 4
	// Beyond maxExported, its terms of one reach share an accumulator, which takes no memory
	// but is slower. A stencil of 125 points is within that.
	maxExported = 128
)

// exportsOfSweep returns the terms that are summed and those that are mapped, and
// contributes the rest.
func (r *puller) exportsOfSweep() (sums, others []export) {
	s := r.scope
	for _, name := range s.free() {
		terms, of := r.takeTerms(ir.Var(name)), r.Lookup(name).Type
		reaches := list.Map(terms, func(t term) reach { return r.reachOf(t, s.index) })
		counts := map[reach]int{}
		for _, reach := range reaches {
			counts[reach]++
		}
		var points []term
		for k, t := range terms {
			switch reach := reaches[k]; {
			case reach == fixed:
				sums = append(sums, r.export(name, t, s.index, s.count))
			case reach == irregular, counts[reach] > maxExported, reach == roaming && (s.sharer(name) != s || r.TypeOf(t.value).Rank() > 1):
				r.contribute(name, t)
			case reach == marching, counts[reach] <= maxApart:
				others = append(others, r.export(name, t, s.index, s.count))
			case t.isPoint(of):
				points = append(points, t)
			default:
				r.contribute(name, t)
			}
		}
		if points != nil {
			others = append(others, r.stacked(name, points))
		}
	}
	return sums, others
}

// stacked makes one roaming export of several elements. Its value and its starts are vectors.
func (r *puller) stacked(array ir.Name, points []term) export {
	vector := func(part func(term) ir.Atom) ir.Atom {
		all := list.Map(points, part)
		return r.Let("", ir.ArrayOf(r.TypeOf(all[0]), ir.Int(int64(len(all)))), &ir.ArrayLit{Rows: all})
	}
	x := export{array: array, reach: roaming, moving: ir.InOrder(len(points[0].slice))}
	x.value = vector(func(t term) ir.Atom { return t.value })
	for _, d := range x.moving {
		x.slice = append(x.slice, ir.At(vector(func(t term) ir.Atom { return t.slice[d].Start })))
	}
	return x
}

// exportsOfControl is for a branch or loop. It returns the terms of scalars and the small
// ones of shared arrays, and contributes the other terms of those. It leaves the arrays that
// can be borrowed, unless a branch only adds to elements that are known outside it.
//
// The large terms of a loop that stay in one place are returned apart, for it to defer.
func (r *puller) exportsOfControl(index ir.Name, count ir.Atom) (exports, large []export) {
	for _, name := range r.scope.free() {
		sweep := r.scope.sharer(name)
		if of := r.Lookup(name).Type; of.IsArray() && sweep == nil &&
			(index != 0 || slices.ContainsFunc(r.scope.terms[name], func(t term) bool { return !t.isPoint(of) || r.reachOf(t, 0) != fixed })) {
			continue
		}
		// An even loop takes the same trips at all points, so none pays for another's.
		even := index != 0 && sweep != nil && r.arithmeticOf(sweep, 0).invariant(count)
		for _, t := range r.takeTerms(ir.Var(name)) {
			switch reach := r.reachOf(t, index); {
			case reach == fixed && r.isSmall(name, t, sweep), even && reach <= marching && r.isOfPoint(t, sweep):
				exports = append(exports, r.export(name, t, index, count))
			case even && reach == fixed:
				large = append(large, r.export(name, t, index, count))
			default:
				r.contribute(name, t)
			}
		}
	}
	return exports, large
}

// isOfPoint reports whether a term of a loop is a scalar, or in a row that the point of a sweep chooses.
func (r *puller) isOfPoint(t term, sweep *scope) bool {
	return r.TypeOf(t.value).IsScalar() || slices.ContainsFunc(t.slice, func(d ir.DimIndex) bool {
		return d.Fixed && d.Start.Name > sweep.mark && r.arithmetic(0).invariant(d.Start)
	})
}

// isSmall reports whether every run of a scope can afford a term, also those that add nothing
// to it. That is so if it has few elements, or each run has its own part of the shared array.
func (r *puller) isSmall(array ir.Name, t term, sweep *scope) bool {
	if n, constant := cost.Elements(r.TypeOf(t.value).Shape); constant && n <= maxSmall {
		return true
	}
	shape := r.Lookup(array).Type.Shape
	for s := r.scope.parent; s != sweep.parent; s = s.parent {
		if s.index != 0 && !slices.ContainsFunc(ir.InOrder(len(t.slice)), func(d int) bool {
			stride, ok := r.arithmeticOf(s, s.index).stride(t.slice[d].Start)
			_, isAsLong := expanded(r.integers, shape[d], 0).Sub(expanded(r.integers, s.count, 0)).Int()
			return t.slice[d].Fixed && ok && stride != 0 && isAsLong
		}) {
			return false
		}
	}
	return true
}
