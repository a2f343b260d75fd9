package lower

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// run is a dimension of a copy: a count, and its stride in each array.
type run struct{ count, to, from ir.Poly }

func isOne(p ir.Poly) bool {
	n, constant := p.Int()
	return constant && n == 1
}

// runsOf describes a copy in as few dimensions as the layouts are known to
// allow. If the destination is contiguous along one, that is the last.
func runsOf(to, from array) (runs []run) {
	for d, size := range from.shape {
		if !size.Is(1) {
			runs = append(runs, run{ir.PolyOf(size), to.place.Strides[d], from.place.Strides[d]})
		}
	}
	for outer := 0; outer < len(runs); outer++ {
		for inner, r := range runs {
			if inner != outer && runs[outer].to.Same(r.to.Mul(r.count)) && runs[outer].from.Same(r.from.Mul(r.count)) {
				runs[inner].count = r.count.Mul(runs[outer].count)
				runs, outer = slices.Delete(runs, outer, outer+1), -1
				break
			}
		}
	}
	if i := slices.IndexFunc(runs, func(r run) bool { return isOne(r.to) }); i >= 0 {
		runs = slices.Concat(runs[:i], runs[i+1:], runs[i:i+1])
	}
	return runs
}

// asTransposition returns the runs as the batch, rows and columns that
// kernels.Transpose takes, or nil if they are something else.
func asTransposition(runs []run) []run {
	if len(runs) == 2 {
		runs = append([]run{{count: ir.PolyConst(1)}}, runs...)
	}
	switch {
	case len(runs) != 3 || !isOne(runs[2].to) || len(runs[2].from.Terms) == 0:
		return nil
	case isOne(runs[1].from):
		return runs
	case isOne(runs[0].from):
		return []run{runs[1], runs[0], runs[2]}
	}
	return nil
}

// plainRuns has a run for each dimension, in order. A thread's registers hold the
// elements that it meets in that order.
func plainRuns(to, from array) []run {
	runs := make([]run, len(from.shape))
	for d, size := range from.shape {
		runs[d] = run{ir.PolyOf(size), to.place.Strides[d], from.place.Strides[d]}
	}
	return runs
}

// along returns the sizes of the runs, and the two arrays in those dimensions.
func (l *lowerer) along(runs []run, to, from array) (sizes []build.Value, _, _ array) {
	toPlace, fromPlace := *to.place, *from.place
	toPlace.Strides, fromPlace.Strides = nil, nil
	for _, r := range runs {
		sizes = append(sizes, l.poly(r.count))
		toPlace.Strides, fromPlace.Strides = append(toPlace.Strides, r.to), append(fromPlace.Strides, r.from)
	}
	return sizes, array{place: &toPlace}, array{place: &fromPlace}
}

// copy copies an array to one of the same shape, unless it is already there.
func (l *lowerer) copy(to, from array) {
	if to.elem == prim.Unit || to.place.Same(from.place) {
		return
	}
	runs := runsOf(to, from)
	if l.inRegisters(to) || l.inRegisters(from) {
		runs = plainRuns(to, from)
	}
	strategy := kernels.Copy
	if transposition := asTransposition(runs); transposition != nil && !l.b.OnDevice() {
		runs, strategy = transposition, kernels.Transpose
	}
	sizes, to, from := l.along(runs, to, from)
	switch {
	case l.b.OnDevice():
		l.eachElement(sizes, func(index []build.Value) {
			l.b.Store(l.view(to).At(index...), l.b.Load(l.view(from).At(index...)))
		})
	case len(runs) == 0 || len(runs) == 1 && isOne(runs[0].to) && isOne(runs[0].from):
		kernels.CopyRange(l.b, build.Product(sizes...), l.element(to), l.element(from))
	default:
		strategy(l.b, sizes, l.view(to), l.view(from))
	}
}

// fill sets every element of an array to a scalar.
func (l *lowerer) fill(to array, v build.Value) {
	sizes, to, _ := l.along(runsOf(to, to), to, to)
	if l.b.OnDevice() || len(sizes) == 0 {
		l.eachElement(sizes, func(index []build.Value) { l.b.Store(l.view(to).At(index...), v) })
	} else {
		kernels.Fill(l.b, sizes, l.view(to), v)
	}
}

// eachElement visits the points of a space without a launch: a group shares them
// between its threads, and anyone else loops.
func (l *lowerer) eachElement(sizes []build.Value, visit func(index []build.Value)) {
	if l.together() {
		l.group.Each(sizes, true, visit)
		return
	}
	var nest func(index []build.Value)
	nest = func(index []build.Value) {
		if len(index) == len(sizes) {
			visit(index)
			return
		}
		l.b.Repeat("i", sizes[len(index)], func(i build.Value) { nest(append(index, i)) })
	}
	nest(nil)
}
