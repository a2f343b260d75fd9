package lower

import (
	"math"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Sizes wrap around as any i64 does. A block of n*n elements would then be too small for
// what is written to it, and a reduction over as many points would skip them. So before
// either, the host works the size out again in floating point, from the sums and products
// that made it.

// mostRetraced bounds the operators that one check looks through.
const mostRetraced = 32

// guardSizes comes before each statement on the host.
func (l *lowerer) guardSizes(stm *ir.Stm) {
	var sizes []ir.Atom
	switch e := stm.Exp.(type) { // partial
	case *ir.Apply:
		l.arithmetic.Add(stm)
	case *ir.Alloc:
		// The run time itself checks a product of factors, and that none is negative.
		r := retracer{lowerer: l}
		if size := r.poly(e.Count); stm.Results[0].Type.Elem != prim.Unit && (r.growth > 1 || len(e.Count.Terms) > 1) {
			l.checkSize(size)
		}
	// Any other construct has a result as large as its space.
	case *ir.SegReduce, *ir.SegHist, *ir.SegScatter:
		sizes = ir.Sizes(ir.SpaceOf(e))
	}
	r := retracer{lowerer: l}
	if size := r.poly(ir.Product(sizes...)); r.growth > 0 || len(sizes) > 1 {
		l.checkSize(size)
	}
}

// saturated returns a count of an arena, or the largest i64 where it overflows. That is no
// error, since a version that does not fit is not launched.
func (l *lowerer) saturated(count ir.Poly) build.Value {
	r := retracer{lowerer: l}
	size := r.poly(count)
	if len(count.Terms) == 0 || r.growth == 0 && len(count.Terms) == 1 && len(l.factors(count.Terms[0])) == 1 {
		return l.poly(count)
	}
	return size.Lt(float(1<<63)).Select(l.poly(count), build.Int(math.MaxInt64))
}

func (l *lowerer) obtainable(e *ir.Obtainable) build.Value {
	r := retracer{lowerer: l}
	return r.poly(e.Count.Mul(ir.PolyConst(int64(e.Elem.Size())))).Le(build.Query(imp.MaxBlockBytes).To(prim.F64))
}

func (l *lowerer) checkSize(size build.Value) {
	l.b.Assert(size.Lt(float(1<<63)), "the size of an array overflows 64 bits", nil)
}

func float(x float64) build.Value { return build.Const(prim.FloatValue(prim.F64, x)) }

// A retracer makes the f64 expression for one size.
type retracer struct {
	*lowerer
	steps int
	// growth is 0 if the factors have at most had constants added, 1 if one is the sum of two
	// sizes, which overflows only to a negative number, and more otherwise.
	growth int
}

func (r *retracer) poly(p ir.Poly) build.Value {
	var sum build.Value
	for _, term := range p.Terms {
		var product build.Value
		if term.Coeff != 1 || len(term.Factors) == 0 {
			product = float(float64(term.Coeff))
		}
		for _, factor := range term.Factors {
			product = joined(prim.Mul, product, r.atom(factor))
		}
		sum = joined(prim.Add, sum, product)
	}
	if !sum.Exists() {
		return float(0)
	}
	return sum
}

func joined(op prim.Op, soFar, next build.Value) build.Value {
	if !soFar.Exists() {
		return next
	}
	return build.Op(op, prim.F64, soFar, next)
}

func (r *retracer) atom(a ir.Atom) build.Value {
	e := r.arithmetic.Apply(a, prim.Add, prim.Mul, prim.Max)
	if e == nil || r.steps == mostRetraced {
		return r.value(a).To(prim.F64)
	}
	switch r.steps++; {
	case e.Op == prim.Mul:
		r.growth += 2
	case e.Op == prim.Add && e.Args[0].IsVar() && e.Args[1].IsVar():
		r.growth++
	}
	return build.Op(e.Op, prim.F64, r.atom(e.Args[0]), r.atom(e.Args[1]))
}
