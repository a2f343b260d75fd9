package ir

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir/list"
)

// PolyConst returns a constant polynomial.
func PolyConst(n int64) Poly { return normalised([]Term{{Coeff: n}}) }

// PolyOf returns the polynomial of an i64 atom.
func PolyOf(a Atom) Poly { return Product(a) }

// Product returns the product of i64 atoms.
func Product(factors ...Atom) Poly {
	return normalised([]Term{{Coeff: 1, Factors: slices.Clone(factors)}})
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return normalised(slices.Concat(p.Terms, q.Terms)) }

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.Add(q.Mul(PolyConst(-1))) }

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	terms := make([]Term, 0, len(p.Terms)*len(q.Terms))
	for _, s := range p.Terms {
		for _, t := range q.Terms {
			terms = append(terms, Term{s.Coeff * t.Coeff, slices.Concat(s.Factors, t.Factors)})
		}
	}
	return normalised(terms)
}

// Same reports whether p and q are equal whatever their variables hold.
func (p Poly) Same(q Poly) bool {
	alike := func(s, t Term) bool { return s.Coeff == t.Coeff && slices.Equal(s.Factors, t.Factors) }
	return slices.EqualFunc(p.Terms, q.Terms, alike) || len(p.Sub(q).Terms) == 0
}

// Int returns the value of a polynomial without variables.
func (p Poly) Int() (int64, bool) {
	switch terms := normalised(slices.Clone(p.Terms)).Terms; {
	case len(terms) == 0:
		return 0, true
	case len(terms) == 1 && len(terms[0].Factors) == 0:
		return terms[0].Coeff, true
	default:
		return 0, false
	}
}

// Expand replaces the variables that have a definition by it.
func (p Poly) Expand(definitions map[Name]Poly) (sum Poly) {
	for _, t := range p.Terms {
		product := PolyConst(t.Coeff)
		for _, f := range t.Factors {
			definition, ok := definitions[f.Name]
			if !ok {
				definition = PolyOf(f)
			}
			product = product.Mul(definition)
		}
		sum = sum.Add(product)
	}
	return sum
}

// Eval returns the value of p, given those of its variables.
func (p Poly) Eval(value func(Name) int64) (sum int64) {
	for _, t := range p.Terms {
		product := t.Coeff
		for _, f := range t.Factors {
			if f.IsVar() {
				product *= value(f.Name)
			} else {
				product *= f.Const.Int()
			}
		}
		sum += product
	}
	return sum
}

// normalised folds constant factors, sorts, and merges like terms. It reuses
// terms, and changes none of their factors.
func normalised(terms []Term) Poly {
	byName := func(a, b Atom) int { return cmp.Compare(a.Name, b.Name) }
	for i, t := range terms {
		if len(t.Factors) > 0 && list.All(t.Factors, Atom.IsVar) && slices.IsSortedFunc(t.Factors, byName) {
			continue
		}
		var factors []Atom
		for _, f := range t.Factors {
			if f.IsVar() {
				factors = append(factors, f)
			} else {
				t.Coeff *= f.Const.Int()
			}
		}
		slices.SortFunc(factors, byName)
		terms[i] = Term{t.Coeff, factors}
	}
	slices.SortFunc(terms, func(s, t Term) int { return slices.CompareFunc(s.Factors, t.Factors, byName) })
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && slices.Equal(merged[last].Factors, t.Factors) {
			merged[last].Coeff += t.Coeff
		} else {
			merged = append(merged, t)
		}
	}
	if merged = slices.DeleteFunc(merged, func(t Term) bool { return t.Coeff == 0 }); len(merged) == 0 {
		return Poly{}
	}
	return Poly{merged}
}
