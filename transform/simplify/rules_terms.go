package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// cancelTerms multiplies out a difference, and keeps the result if a variable has
// gone from it. That is how the size of xs[i*k:(i+1)*k] is seen to be k, whatever
// i is. Wrapping integers are a ring, so overflow does not matter.
func (r *rewriter) cancelTerms(stm *ir.Stm, e *ir.Apply) bool {
	x, y := e.Args[0], e.Args[1]
	switch {
	case !x.IsVar() || !y.IsVar() || r.evaluating:
		return false
	case e.Op == prim.Add && (r.appliedBy(prim.Sub, x) != nil || r.appliedBy(prim.Sub, y) != nil):
	case (e.Op == prim.Sub || e.Op == prim.Eq) && (r.ringOperation(x) != nil || r.ringOperation(y) != nil):
	default:
		return false
	}
	if !r.shareLeaf(x, y) {
		return false
	}
	for depth := 1; depth <= maxExpansion; depth++ {
		p, q := r.expand(x, depth), r.expand(y, depth)
		total := p.Sub(q)
		if e.Op == prim.Add {
			total = p.Add(q)
		}
		if e.Op == prim.Eq {
			if n, ok := total.Int(); ok {
				return r.become(stm, ir.Bool(intOf(e.Type, n).Is(0)))
			}
		} else if len(total.Terms) <= 3 && len(variablesOf(total)) < len(variablesOf(p, q)) {
			return r.become(stm, r.evaluate(total, e.Type))
		}
	}
	return false
}

const maxExpansion = 3

func (r *rewriter) ringOperation(a ir.Atom) *ir.Apply {
	if e, def := definition[*ir.Apply](r, a.Name); def != nil && (e.Op == prim.Add || e.Op == prim.Sub || e.Op == prim.Mul) {
		return e
	}
	return nil
}

// shareLeaf is a quick test of whether anything could cancel.
func (r *rewriter) shareLeaf(x, y ir.Atom) bool {
	var room [2 << maxExpansion]ir.Name
	var other [2 << maxExpansion]ir.Name
	mine := r.appendInputs(room[:0], x, maxExpansion)
	return slices.ContainsFunc(r.appendInputs(other[:0], y, maxExpansion), func(name ir.Name) bool { return slices.Contains(mine, name) })
}

func (r *rewriter) appendInputs(names []ir.Name, a ir.Atom, depth int) []ir.Name {
	if !a.IsVar() {
		return names
	}
	names = append(names, a.Name)
	if e := r.ringOperation(a); e != nil && depth > 0 {
		names = r.appendInputs(r.appendInputs(names, e.Args[0], depth-1), e.Args[1], depth-1)
	}
	return names
}

func (r *rewriter) expand(a ir.Atom, depth int) ir.Poly {
	e := r.ringOperation(a)
	if e == nil || depth == 0 {
		return ir.PolyOf(a)
	}
	p, q := r.expand(e.Args[0], depth-1), r.expand(e.Args[1], depth-1)
	switch e.Op {
	case prim.Add:
		return p.Add(q)
	case prim.Sub:
		return p.Sub(q)
	default:
		return p.Mul(q)
	}
}

func variablesOf(polys ...ir.Poly) (names []ir.Name) {
	for _, p := range polys {
		for _, term := range p.Terms {
			names = list.AppendNew(names, ir.NamesOf(term.Factors)...)
		}
	}
	return names
}

// evaluate computes a polynomial, with its constant last. It cancels nothing
// more, so that the rule cannot set itself off for ever.
func (r *rewriter) evaluate(p ir.Poly, t prim.Type) ir.Atom {
	defer func(was bool) { r.evaluating = was }(r.evaluating)
	r.evaluating = true
	sum := intOf(t, 0)
	for _, negative := range []bool{false, true} {
		for _, term := range slices.Backward(p.Terms) {
			op, coeff := prim.Add, term.Coeff
			if (coeff < 0) != negative {
				continue
			} else if negative {
				op, coeff = prim.Sub, -coeff
			}
			product := intOf(t, 1)
			for _, factor := range term.Factors {
				product = r.apply(prim.Mul, t, product, factor)
			}
			sum = r.apply(op, t, sum, r.apply(prim.Mul, t, product, intOf(t, coeff)))
		}
	}
	return sum
}

// subtractConstantLast turns n - (j + 1) into n - j - 1, so that a size has one name however it was written.
func (r *rewriter) subtractConstantLast(stm *ir.Stm, e *ir.Apply) bool {
	if e.Op != prim.Sub || e.Type != prim.I64 || !e.Args[0].IsVar() {
		return false
	}
	sum := r.appliedBy(prim.Add, e.Args[1])
	return sum != nil && !sum[1].IsVar() && r.replaceByApply(stm, prim.Sub, e.Type, r.apply(prim.Sub, e.Type, e.Args[0], sum[0]), sum[1])
}
