package simplify

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// unknown numbers an integer of a proof, from one up. One that is defined by others
// has a higher number than they.
type unknown uint8

// monomial is a product of up to four unknowns, one in each byte, highest first. So
// monomials that are sorted as numbers have the latest unknown at one end.
type monomial uint32

func monomialOf(u unknown) monomial { return monomial(u) << 24 }

func (m monomial) first() unknown { return unknown(m >> 24) }

func (m monomial) times(n monomial) (product monomial, ok bool) {
	for shift := 24; shift >= 0; shift -= 8 {
		if n > m {
			m, n = n, m
		}
		product, m = product|monomial(m.first())<<shift, m<<8
	}
	return product, m|n == 0
}

func (m monomial) over(n monomial) (quotient monomial, ok bool) {
	for shift := 24; m != 0; m <<= 8 {
		if m.first() == n.first() {
			n <<= 8
		} else {
			quotient, shift = quotient|monomial(m.first())<<shift, shift-8
		}
	}
	return quotient, n == 0
}

type summand struct {
	coeff int64
	of    monomial
}

// sum is a polynomial over the true integers, which unlike an ir.Poly never wraps.
// Its summands are in descending order. One that could not be represented is lost,
// and so is all that is computed from it.
type sum struct {
	summands []summand
	lost     bool
}

const maxSummands = 12

func constant(n int64) sum { return single(n, 0) }

func single(coeff int64, of monomial) sum {
	if coeff == 0 {
		return sum{}
	}
	return sum{summands: []summand{{coeff, of}}, lost: coeff == math.MinInt64}
}

func magnitude(n int64) int64 { return max(n, -n) }

// plusTimes returns s + coeff*by*t.
func (s sum) plusTimes(coeff int64, by monomial, t sum) sum {
	out := sum{summands: append(make([]summand, 0, len(s.summands)+len(t.summands)), s.summands...), lost: s.lost || t.lost}
	for _, x := range t.summands {
		of, ok := x.of.times(by)
		over, product := bits.Mul64(uint64(magnitude(x.coeff)), uint64(magnitude(coeff)))
		ok = ok && over == 0 && product <= math.MaxInt64
		i, found := slices.BinarySearchFunc(out.summands, of, func(y summand, of monomial) int { return cmp.Compare(of, y.of) })
		if !found {
			out.summands = slices.Insert(out.summands, i, summand{of: of})
		}
		total, fits := checkedAdd(out.summands[i].coeff, x.coeff*coeff)
		if out.summands[i].coeff = total; total == 0 {
			out.summands = slices.Delete(out.summands, i, i+1)
		}
		out.lost = out.lost || !ok || !fits || total == math.MinInt64
	}
	out.lost = out.lost || len(out.summands) > maxSummands
	return out
}

func (s sum) plus(t sum) sum { return s.plusTimes(1, 0, t) }

func (s sum) minus(t sum) sum { return s.plusTimes(-1, 0, t) }

func (s sum) shifted(n int64) sum { return s.plus(constant(n)) }

func (s sum) times(t sum) sum {
	product := sum{lost: s.lost || t.lost}
	for _, x := range s.summands {
		product = product.plusTimes(x.coeff, x.of, t)
	}
	return product
}

// with returns s with a value in place of its latest unknown.
func (s sum) with(value sum) sum {
	u, out := s.summands[0].of.first(), sum{}
	for _, x := range s.summands {
		factor := constant(x.coeff)
		for ; x.of.first() == u; x.of <<= 8 {
			factor = factor.times(value)
		}
		out = out.plusTimes(1, x.of, factor)
	}
	return out
}

// fact is a sum that is not negative.
type fact struct {
	sum
	// A condition may also be used once to bring in a later unknown.
	isCondition, inUse bool
}

// system proves inequalities from facts. It cancels the goal's leading summand by a
// multiple of a fact, until a constant is left.
type system struct {
	facts []fact
	// fuel bounds the steps of a proof.
	fuel int
	// byCases proves a goal for each value that its latest unknown may have.
	byCases func(goal sum) bool
}

func (s *system) know(nonNegative sum) {
	if !nonNegative.lost && len(nonNegative.summands) > 0 && nonNegative.summands[0].of != 0 {
		s.facts = append(s.facts, fact{sum: nonNegative})
	}
}

// maxSteps bounds the search for one inequality.
const maxSteps = 40

func (s *system) atMost(a, b sum, gap int64) bool {
	spare := max(s.fuel-maxSteps, 0)
	s.fuel -= spare
	proved := s.holds(b.minus(a).shifted(-gap))
	s.fuel += spare
	return proved
}

// holds reports whether a sum is certain not to be negative.
func (s *system) holds(goal sum) bool {
	switch {
	case goal.lost:
		return false
	case len(goal.summands) == 0:
		return true
	case goal.summands[0].of == 0:
		return goal.summands[0].coeff > 0
	}
	lead := goal.summands[0]
	for i := len(s.facts) - 1; i >= 0 && s.fuel > 0; i-- {
		f := s.facts[i]
		for k, x := range f.summands {
			if k > 0 && (!f.isCondition || f.inUse) {
				break
			}
			if x.of.first() != lead.of.first() || (x.coeff < 0) != (lead.coeff < 0) {
				continue
			}
			s.fuel--
			s.facts[i].inUse = true
			proved := s.holdsBy(goal, f.sum, x)
			if s.facts[i].inUse = f.inUse; proved {
				return true
			}
		}
	}
	return s.fuel > 0 && s.byCases(goal)
}

// holdsBy cancels the leading summand of goal against the summand x of a fact. For
// an integer g and a positive m, g >= 0 follows from m*g + m - 1 >= 0.
func (s *system) holdsBy(goal, fact sum, x summand) bool {
	lead := goal.summands[0]
	scale, times := summand{coeff: magnitude(x.coeff)}, magnitude(lead.coeff)
	if times%scale.coeff == 0 {
		scale.coeff, times = 1, times/scale.coeff
	}
	by, divides := lead.of.over(x.of)
	if !divides {
		by = 0
		if scale.of, divides = x.of.over(lead.of); !divides || !s.holds(single(1, scale.of).shifted(-1)) {
			return false
		}
	}
	if scale != (summand{coeff: 1}) {
		goal = constant(-1).plusTimes(scale.coeff, scale.of, goal.shifted(1))
	}
	return (by == 0 || s.holds(single(1, by))) && s.holds(goal.plusTimes(-times, by, fact))
}
