package ranges

import (
	"math"
	"math/bits"

	"github.com/futhgo/futhgo/ir/prim"
)

// unknown numbers an integer of a proof, from one up. One that is defined by others
// has a higher number than they.
type unknown uint8

// monomial is a product of up to eight unknowns, one in each byte, highest first. So
// monomials that are sorted as numbers have the latest unknown at one end.
type monomial uint64

// firstByte is the shift of a monomial's latest unknown.
const firstByte = 56

func (m monomial) first() unknown { return unknown(m >> firstByte) }

func (m monomial) degree() int { return 8 - bits.TrailingZeros64(uint64(m))/8 }

func (m monomial) times(n monomial) (product monomial, ok bool) {
	if m == 0 || n == 0 {
		return m | n, true
	}
	for shift := firstByte; shift >= 0 && m|n != 0; shift -= 8 {
		if n > m {
			m, n = n, m
		}
		product, m = product|monomial(m.first())<<shift, m<<8
	}
	return product, m|n == 0
}

func (m monomial) over(n monomial) (quotient monomial, ok bool) {
	for shift := firstByte; m != 0; m <<= 8 {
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

const maxSummands = 24

var one, minusOne = constant(1), constant(-1)

func constant(n int64) sum { return single(n, 0) }

func (u unknown) sum() sum { return single(1, monomial(u)<<firstByte) }

func single(coeff int64, of monomial) sum {
	if coeff == 0 {
		return sum{}
	}
	return sum{summands: []summand{{coeff, of}}, lost: coeff == math.MinInt64}
}

// latest returns the leading unknown of a sum that is no constant.
func (s sum) latest() unknown { return s.summands[0].of.first() }

func magnitude(n int64) int64 { return max(n, -n) }

// plusTimes returns s + coeff*by*t.
func (s sum) plusTimes(coeff int64, by monomial, t sum) sum {
	if len(t.summands) == 0 {
		return sum{s.summands, s.lost || t.lost}
	}
	return s.plusTimesIn(make([]summand, 0, len(s.summands)+len(t.summands)), coeff, by, t)
}

// plusTimesIn is plusTimes with its summands appended to an empty buffer.
func (s sum) plusTimesIn(buffer []summand, coeff int64, by monomial, t sum) sum {
	out, rest := sum{summands: buffer, lost: s.lost || t.lost}, s.summands
	for _, x := range t.summands { // whose order the product keeps
		of, ok := x.of.times(by)
		over, product := bits.Mul64(uint64(magnitude(x.coeff)), uint64(magnitude(coeff)))
		ok = ok && over == 0 && product <= math.MaxInt64
		for ; len(rest) > 0 && rest[0].of > of; rest = rest[1:] {
			out.summands = append(out.summands, rest[0])
		}
		total, fits := prim.Point(x.coeff*coeff), true
		if len(rest) > 0 && rest[0].of == of {
			total, fits = total.Plus(prim.Point(rest[0].coeff))
			rest = rest[1:]
		}
		if total.Lo != 0 {
			out.summands = append(out.summands, summand{total.Lo, of})
		}
		out.lost = out.lost || !ok || !fits || total.Lo == math.MinInt64
	}
	out.summands = append(out.summands, rest...)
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
	u, out := s.latest(), sum{}
	for _, x := range s.summands {
		factor := constant(x.coeff)
		for ; x.of.first() == u; x.of <<= 8 {
			factor = factor.times(value)
		}
		out = out.plusTimes(1, x.of, factor)
	}
	return out
}

// over divides the summands that have the unknowns of by, and drops the others.
func (s sum) over(by summand) (quotient sum) {
	for _, x := range s.summands {
		if of, divides := x.of.over(by.of); divides {
			quotient = quotient.plus(single(x.coeff/by.coeff, of))
		}
	}
	return quotient
}

// split separates the constant from the other summands.
func (s sum) split() (variable []summand, n int64) {
	if last := len(s.summands) - 1; last >= 0 && s.summands[last].of == 0 {
		return s.summands[:last], s.summands[last].coeff
	}
	return s.summands, 0
}
