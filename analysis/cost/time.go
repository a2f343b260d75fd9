package cost

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// A Time is a number of cycles, as a formula in the sizes: Cycles, and the sum of the Terms.
type Time struct {
	Cycles float64
	Terms  []Term
}

// A Term is a part of a Time that depends on sizes or on a choice.
type Term struct {
	Kind  TermKind
	Sizes []ir.Atom
	// Lanes is the least that the last size counts for.
	Lanes int64
	Of    []Time
}

// TermKind says how a Term is worked out.
type TermKind uint8

const (
	// Repeated is Of[0] times the product of the Sizes.
	Repeated TermKind = iota
	// Shared is Repeated, divided by the cores, or by the product if that is less.
	Shared
	// Stored is for a new array with the product of the Sizes in bytes; see [CyclesPerByte].
	Stored
	// Least is the least of Of.
	Least
)

// CyclesPerByte is what an array costs that one kernel leaves for another, by the most bytes for which
// that holds. The last is so dear that a version which needs less memory always wins.
var CyclesPerByte = []struct{ UpTo, Cycles float64 }{{1 << 20, 0.02}, {1 << 28, 0.06}, {1 << 62, 1000}}

func (t *Time) add(other Time) {
	t.Cycles += other.Cycles
	t.Terms = append(t.Terms, other.Terms...)
}

func term(kind TermKind, sizes []ir.Atom, of ...Time) Time {
	return Time{Terms: []Term{{Kind: kind, Sizes: sizes, Of: of}}}
}

func repeated(sizes []ir.Atom, each Time) Time {
	if n, constant := Elements(sizes); len(each.Terms) == 0 && (constant || each.Cycles == 0) {
		return Time{Cycles: each.Cycles * float64(n)}
	}
	return term(Repeated, sizes, each)
}

// Times is the formula of a polynomial times a factor. Its unit is the factor's, and need not be cycles.
func Times(p ir.Poly, factor float64) (t Time) {
	for _, part := range p.Terms {
		t.add(repeated(part.Factors, Time{Cycles: float64(part.Coeff) * factor}))
	}
	return t
}

// Min is the lesser of two times.
func Min(a, b Time) Time { return term(Least, nil, a, b) }

// Sum adds two times.
func Sum(a, b Time) Time { return Time{a.Cycles + b.Cycles, slices.Concat(a.Terms, b.Terms)} }
