package variance

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Table follows the values inside a construct back to their sources: the names inside
// that have no definition to follow, such as indices and the state of loops. It works on demand.
type Table struct {
	// FollowsChecks makes a value depend on its certificates and sizes too, as its computation does.
	FollowsChecks bool
	// IgnoresEdges gives an index that is clamped or wrapped around the stride that it mostly has. That is for estimates.
	IgnoresEdges bool

	inside  func(ir.Name) bool
	defs    map[ir.Name]*ir.Stm
	sources map[ir.Name][]ir.Name
	strides map[[2]ir.Name]stride
}

type stride struct {
	step  int64
	known bool
}

// New makes the table for the names that are inside. It follows only the definitions
// given, to which the caller may add a name until it asks about it.
func New(inside func(ir.Name) bool, defs map[ir.Name]*ir.Stm) *Table {
	return &Table{inside: inside, defs: defs, sources: map[ir.Name][]ir.Name{}, strides: map[[2]ir.Name]stride{}}
}

// Sources returns, in order of name, those that some values are computed from.
func (t *Table) Sources(values ...ir.Atom) []ir.Name {
	return list.SortedSet(list.FlatMap(ir.NamesOf(values), t.sourcesOf))
}

func (t *Table) sourcesOf(name ir.Name) []ir.Name {
	sources, known := t.sources[name]
	if known || name <= 0 || !t.inside(name) {
		return sources
	}
	if def := t.defs[name]; def != nil {
		var code ir.Node = def.Exp
		if t.FollowsChecks {
			code = def
		}
		sources = t.Sources(ir.Vars(ir.Free(code))...)
		ir.Record(t.sources, def.Results, sources)
		return sources
	}
	return []ir.Name{name}
}

// Varies reports whether a value is computed from a source.
func (t *Table) Varies(value ir.Atom, source ir.Name) bool {
	return slices.Contains(t.sourcesOf(value.Name), source)
}

// Stride returns what an integer gains when an index gains one and the other sources
// stay as they are, if that is a constant. It is zero for an invariant value of any type.
func (t *Table) Stride(value ir.Atom, index ir.Name) (step int64, known bool) {
	if !t.Varies(value, index) {
		return 0, true
	} else if value.Name == index {
		return 1, true
	}
	key := [2]ir.Name{value.Name, index}
	s, seen := t.strides[key]
	if !seen {
		s.step, s.known = t.strideOf(t.defs[value.Name], index)
		t.strides[key] = s
	}
	return s.step, s.known
}

// strideOf follows only i64 arithmetic, since a narrower type may wrap at the next index.
func (t *Table) strideOf(def *ir.Stm, index ir.Name) (int64, bool) {
	if def.Results[0].Type.Elem != prim.I64 {
		return 0, false
	}
	switch e := def.Exp.(type) { // partial
	case *ir.Identity:
		return t.Stride(e.Value, index)
	case *ir.Convert:
		return 1, e.Value.Name == index
	case *ir.Apply:
		last := e.Args[len(e.Args)-1]
		x, knowsX := t.Stride(e.Args[0], index)
		y, knowsY := t.Stride(last, index)
		factor, isConstant := last.Int()
		switch e.Op {
		case prim.Add:
			return x + y, knowsX && knowsY
		case prim.Sub:
			return x - y, knowsX && knowsY
		case prim.Min, prim.Max:
			return x + y, t.IgnoresEdges && knowsX && knowsY && (x == 0 || y == 0)
		case prim.Select:
			x, knowsX = t.Stride(e.Args[1], index)
			return cmp.Or(x, y), t.IgnoresEdges && knowsX && knowsY && (x == y || x == 0 || y == 0) && x|y != 0
		default:
			return x * factor, knowsX && isConstant && e.Op == prim.Mul
		}
	}
	return 0, false
}

// Consecutive reports whether a value is one more at the next index.
func (t *Table) Consecutive(value ir.Atom, index ir.Name) bool {
	step, known := t.Stride(value, index)
	return known && step == 1
}

// StrideOfPoly is Stride for a polynomial, such as the offset of an element.
func (t *Table) StrideOfPoly(p ir.Poly, index ir.Name) (step int64, known bool) {
	for _, term := range p.Terms {
		if !slices.ContainsFunc(term.Factors, func(factor ir.Atom) bool { return t.Varies(factor, index) }) {
			continue
		}
		one, known := t.Stride(term.Factors[0], index)
		if !known || len(term.Factors) > 1 {
			return 0, false
		}
		step += term.Coeff * one
	}
	return step, true
}
