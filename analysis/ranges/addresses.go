package ranges

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// The limits on one question about addresses.
const (
	addressFuel           = 4000
	addressInequalityFuel = 200
	maxExpansions         = 400
)

// addressProver takes the i64 arithmetic of addresses, sizes and limits not to overflow. It
// stays careful with the operands of min or a division, which may well be hashes.
func (f *Facts) addressProver(strides []ir.Poly) *Prover {
	p := f.Prover()
	p.fuel, p.fuelEach, p.expansions = addressFuel, addressInequalityFuel, maxExpansions
	for _, stride := range strides {
		ir.EachUse(stride, func(name ir.Name) { p.inStrides = append(p.inStrides, name) })
	}
	return p
}

// size is valueOf for a part of an address, or the limit of an index.
func (p *Prover) size(a ir.Atom) sum {
	if i := slices.IndexFunc(p.sizes, func(v valued) bool { return v.name == a.Name }); i >= 0 {
		return p.sizes[i].sum
	}
	v, value := *p.known.lookup(a.Name), sum{lost: true}
	if !a.IsVar() || v.elem != prim.I64 || p.expansions == 0 {
		return p.valueOf(a)
	}
	p.expansions--
	if e, ok := v.def.(*ir.Apply); ok {
		value = unwrapped(e, p.size)
	} else if e, ok := v.def.(*ir.Identity); ok {
		value = p.size(e.Value)
	}
	if value.lost {
		value = p.valueOf(a)
	}
	if definition := value; len(value.summands) > 1 && slices.Contains(p.inStrides, a.Name) {
		// Only a stride of one summand can be a modulus.
		value = p.newUnknown(v.Interval, nil)
		p.know(value.minus(definition))
		p.know(definition.minus(value))
	}
	p.sizes = append(p.sizes, valued{a.Name, value})
	return value
}

func (p *Prover) poly(q ir.Poly) (total sum) {
	for _, term := range q.Terms {
		product := constant(term.Coeff)
		for _, factor := range term.Factors {
			product = product.times(p.size(factor))
		}
		total = total.plus(product)
	}
	return total
}

// NonNegativeSize reports whether an i64 is certainly at least zero, unless it overflowed.
func (f *Facts) NonNegativeSize(a ir.Atom) bool {
	if !a.IsVar() || f.Interval(a).NonNegative() {
		return f.Interval(a).NonNegative()
	}
	known, asked := f.nonNegativeSizes[a.Name]
	if asked {
		return known
	}
	// A long sum of sizes is settled a link at a time.
	if e, ok := f.Definition(a.Name).(*ir.Apply); ok && (e.Op == prim.Add || e.Op == prim.Mul) && e.Args[1].IsVar() {
		known = f.NonNegativeSize(e.Args[0]) && f.NonNegativeSize(e.Args[1])
	} else {
		p := f.addressProver(nil)
		known = p.atMost(sum{}, p.size(a), 0)
	}
	f.nonNegativeSizes[a.Name] = known
	return known
}

// NeverReaches reports whether start + i*strides[0] + j*strides[1] + ... differs from target for
// all 0 <= i < counts[0], 0 <= j < counts[1], ..., if nothing that is given is negative.
func (f *Facts) NeverReaches(start, target ir.Poly, counts, strides, given []ir.Poly) bool {
	p := f.addressProver(strides)
	for _, q := range given {
		p.add(fact{sum: p.poly(q), isCondition: true})
	}
	total := p.poly(start).minus(p.poly(target))
	var moduli []summand
	for d, count := range counts {
		stride := p.poly(strides[d])
		total = total.plus(stride.times(p.newIndex(prim.I64.Interval(), p.poly(count))))
		if len(stride.summands) == 1 {
			moduli = append(moduli, summand{magnitude(stride.summands[0].coeff), stride.summands[0].of})
		}
	}
	// The likely largest goes first.
	slices.SortFunc(moduli, func(a, b summand) int {
		return cmp.Or(b.of.degree()-a.of.degree(), cmp.Compare(b.coeff, a.coeff), cmp.Compare(b.of, a.of))
	})
	return !total.lost && p.nonZero(total, slices.Compact(moduli))
}

// nonZero bounds s, which separates rows and parts of a concatenation. Then it tries each
// modulus m, which separates columns and tiles: if s = m*a + b with |b| < m, then s is zero
// only if both a and b are.
func (p *Prover) nonZero(s sum, moduli []summand) bool {
	if p.atMost(sum{}, s, 1) || p.atMost(s, sum{}, 1) {
		return true
	}
	for i, modulus := range moduli {
		m, quotient := single(modulus.coeff, modulus.of), s.over(modulus)
		if len(quotient.summands) == 0 || modulus == (summand{coeff: 1}) {
			continue
		}
		for _, carry := range [...]int64{0, 1, -1} {
			a := quotient.shifted(-carry)
			b := s.minus(m.times(a))
			if p.atMost(b, m, 1) && p.atMost(sum{}, m.plus(b), 1) && (p.nonZero(a, nil) || p.nonZero(b, moduli[i+1:])) {
				return true
			}
		}
	}
	return false
}
