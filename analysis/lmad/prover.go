package lmad

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// The limits on one question, beyond which the answer is "maybe".
const (
	maxSteps  = 1500
	maxTerms  = 24
	maxBounds = 5
	// maxCoeff keeps the prover's own arithmetic far from overflow.
	maxCoeff = 1 << 30
)

// firstTemporary is above the names and ranks of any function.
const firstTemporary = 1 << 30

// prover shows inequalities by replacing the latest variable of a polynomial with
// one of its bounds, which are in earlier variables, until a constant is left.
type prover struct {
	*Scalars
	lower, upper map[ir.Name][]ir.Poly
	// expansions has an entry for each variable that has been met.
	expansions map[ir.Name]ir.Poly
	// whole variables are not expanded, so that strides stay single terms.
	whole          map[ir.Name]bool
	temporaries    ir.Name
	steps, assumed int
}

func (s *Scalars) prover(strides, facts []ir.Poly) *prover {
	p := &prover{
		Scalars: s, lower: map[ir.Name][]ir.Poly{}, upper: map[ir.Name][]ir.Poly{},
		expansions: map[ir.Name]ir.Poly{}, whole: map[ir.Name]bool{},
	}
	for _, stride := range strides {
		for _, term := range stride.Terms {
			for _, factor := range term.Factors {
				p.whole[factor.Name] = true
			}
		}
	}
	for _, fact := range facts {
		p.assume(p.expand(fact))
	}
	return p
}

func isModest(q ir.Poly) bool {
	return len(q.Terms) <= maxTerms && !slices.ContainsFunc(q.Terms, func(t ir.Term) bool {
		return t.Coeff > maxCoeff || t.Coeff < -maxCoeff || len(t.Factors) > 6
	})
}

// expand replaces variables by their definitions.
func (p *prover) expand(q ir.Poly) ir.Poly {
	for _, term := range q.Terms {
		for _, factor := range term.Factors {
			if _, met := p.expansions[factor.Name]; !met {
				p.meet(factor.Name)
			}
		}
	}
	return q.Expand(p.expansions)
}

func (p *prover) meet(name ir.Name) {
	v, self := p.of(name), ir.PolyOf(ir.Var(name))
	p.expansions[name] = self
	if p.steps++; p.steps > maxSteps/4 {
		return
	}
	if definition, ok := p.definition(name); ok {
		switch definition = p.expand(definition); {
		case !isModest(definition):
		case p.whole[name]:
			p.assume(self.Sub(definition))
			p.assume(definition.Sub(self))
		default:
			p.expansions[name] = definition
		}
	}
	if e, ok := v.def.(*ir.Apply); ok && v.elem == prim.I64 {
		p.assumeOfResult(self, e)
	}
	if v.isSize {
		p.assume(self)
	}
	if v.limit != (ir.Atom{}) {
		p.assumeBelow(self, p.expand(ir.PolyOf(v.limit)))
	}
}

// assumeOfResult bounds the results of the operators that are not polynomials. Only an
// index is divided, as a computed dividend might have overflowed.
func (p *prover) assumeOfResult(self ir.Poly, e *ir.Apply) {
	switch e.Op {
	case prim.Max, prim.Min:
		for _, arg := range e.Args {
			if arg.IsVar() && p.of(arg.Name).def != nil {
				continue // likewise
			}
			if gap := self.Sub(p.expand(ir.PolyOf(arg))); e.Op == prim.Max {
				p.assume(gap)
			} else {
				p.assume(negated(gap))
			}
		}
	case prim.Quot, prim.Div, prim.Rem, prim.Mod:
		if p.of(e.Args[0].Name).limit == (ir.Atom{}) {
			return
		}
		index, divisor := p.expand(ir.PolyOf(e.Args[0])), p.expand(ir.PolyOf(e.Args[1]))
		switch {
		case !p.positive(divisor):
		case e.Op == prim.Quot || e.Op == prim.Div:
			p.assumeBelow(self, index.Add(ir.PolyConst(1)))
		default:
			p.assumeBelow(self, divisor)
		}
	default:
	}
}

func (p *prover) assumeBelow(index, limit ir.Poly) {
	p.assume(index)
	p.assume(limit.Sub(ir.PolyConst(1)).Sub(index))
}

// assume makes q >= 0 a bound on its latest variable, if that stands alone. It goes
// on to assume that the variable's lower bounds are within its upper ones, which
// is how 0 <= i < n tells that n is positive.
func (p *prover) assume(q ir.Poly) {
	if p.assumed++; p.assumed > maxSteps || !isModest(q) {
		return
	}
	name, coeff, rest := p.split(q)
	switch n, _ := coeff.Int(); {
	case n == 1 && addBound(p.lower, name, negated(rest), 1):
		for _, hi := range p.upper[name] {
			p.assume(hi.Add(rest))
		}
	case n == -1 && addBound(p.upper, name, rest, -1):
		for _, lo := range p.lower[name] {
			p.assume(rest.Sub(lo))
		}
	}
}

// addBound reports whether a bound is news. Of two that differ by a constant it
// keeps the tighter, which is the one further in that direction.
func addBound(bounds map[ir.Name][]ir.Poly, name ir.Name, bound ir.Poly, direction int64) bool {
	for i, old := range bounds[name] {
		if gain, constant := bound.Sub(old).Int(); constant {
			if gain*direction > 0 {
				bounds[name][i] = bound
			}
			return gain*direction > 0
		}
	}
	if len(bounds[name]) == maxBounds {
		return false
	}
	bounds[name] = append(bounds[name], bound)
	return true
}

// address returns any address of a set, with a new variable for each index.
func (p *prover) address(l LMAD) ir.Poly {
	address := p.expand(l.Offset)
	for d, size := range l.Shape {
		p.temporaries++
		index := ir.PolyOf(ir.Var(firstTemporary + p.temporaries))
		p.assumeBelow(index, p.expand(size))
		address = address.Add(index.Mul(p.expand(l.Strides[d])))
	}
	return address
}

func negated(q ir.Poly) ir.Poly { return ir.Poly{}.Sub(q) }

// split writes q as coeff*name + rest, for its latest variable.
func (p *prover) split(q ir.Poly) (name ir.Name, coeff, rest ir.Poly) {
	for _, term := range q.Terms {
		for _, factor := range term.Factors {
			if name == 0 || p.of(factor.Name).rank > p.of(name).rank {
				name = factor.Name
			}
		}
	}
	if name == 0 {
		return 0, ir.Poly{}, q
	}
	coeff, rest = divide(q, ir.Term{Coeff: 1, Factors: []ir.Atom{ir.Var(name)}})
	return name, coeff, rest
}

// divide writes q as quotient*by + remainder.
func divide(q ir.Poly, by ir.Term) (quotient, remainder ir.Poly) {
	for _, term := range q.Terms {
		factors, divisible := slices.Clone(term.Factors), true
		for _, factor := range by.Factors {
			if i := slices.Index(factors, factor); i >= 0 {
				factors = slices.Delete(factors, i, i+1)
			} else {
				divisible = false
			}
		}
		if divisible {
			quotient.Terms = append(quotient.Terms, ir.Term{Coeff: term.Coeff / by.Coeff, Factors: factors})
			term.Coeff %= by.Coeff
		}
		remainder.Terms = append(remainder.Terms, term)
	}
	// Adding nothing brings them to normal form.
	return quotient.Add(ir.Poly{}), remainder.Add(ir.Poly{})
}

func (p *prover) nonNegative(q ir.Poly) bool {
	if p.steps++; p.steps > maxSteps || !isModest(q) {
		return false
	}
	name, coeff, rest := p.split(q)
	if name == 0 {
		n, _ := q.Int()
		return n >= 0
	}
	holdsAt := func(bound ir.Poly) bool { return isModest(bound) && p.nonNegative(coeff.Mul(bound).Add(rest)) }
	return len(p.lower[name]) > 0 && p.nonNegative(coeff) && slices.ContainsFunc(p.lower[name], holdsAt) ||
		len(p.upper[name]) > 0 && p.nonNegative(negated(coeff)) && slices.ContainsFunc(p.upper[name], holdsAt)
}

func (p *prover) positive(q ir.Poly) bool { return p.nonNegative(q.Sub(ir.PolyConst(1))) }

// nonzero also tries each modulus m: if q = m*a + b with |b| < m, then q is zero
// only if both a and b are.
func (p *prover) nonzero(q ir.Poly, moduli []ir.Term) bool {
	if p.positive(q) || p.positive(negated(q)) {
		return true
	}
	for i, modulus := range moduli {
		m := ir.Poly{Terms: []ir.Term{modulus}}
		quotient, remainder := divide(q, modulus)
		if len(quotient.Terms) == 0 {
			continue
		}
		for _, carry := range [...]int64{0, 1, -1} {
			a, b := quotient.Sub(ir.PolyConst(carry)), remainder.Add(m.Mul(ir.PolyConst(carry)))
			if p.positive(m.Sub(b)) && p.positive(m.Add(b)) && (p.nonzero(a, nil) || p.nonzero(b, moduli[i+1:])) {
				return true
			}
		}
	}
	return false
}

// moduli returns the strides that are one term, other than one, likely largest first.
func moduli(strides []ir.Poly) (terms []ir.Term) {
	for _, stride := range strides {
		if len(stride.Terms) != 1 {
			continue
		}
		term := stride.Terms[0]
		term.Coeff = max(term.Coeff, -term.Coeff)
		same := func(t ir.Term) bool { return t.Coeff == term.Coeff && slices.Equal(t.Factors, term.Factors) }
		if (term.Coeff > 1 || len(term.Factors) > 0) && term.Coeff > 0 && !slices.ContainsFunc(terms, same) {
			terms = append(terms, term)
		}
	}
	slices.SortStableFunc(terms, func(s, t ir.Term) int {
		return cmp.Or(cmp.Compare(len(t.Factors), len(s.Factors)), cmp.Compare(t.Coeff, s.Coeff))
	})
	return terms
}
