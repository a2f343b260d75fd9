package ranges

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// interval holds an integer throughout some code. Either end may be Unknown.
type interval struct{ least, most ir.Atom }

// Bounds emits, ahead of some code, the interval arithmetic that tells how large its sizes can be.
// Unlike an estimate they are certain, if Magnitude turns out small enough for an f64 to be exact.
type Bounds struct {
	Calculator
	// Caps has bounds that the caller knows by other means.
	Caps map[ir.Name]ir.Atom
	// Magnitude is the largest end of any interval that a bound was computed from.
	Magnitude ir.Atom

	inside func(ir.Name) bool
	facts  *Facts
	known  map[ir.Name]interval
}

// BoundsIn is for a statement that b will be given later, and that binds the names for which inside holds.
func BoundsIn(b *ir.Builder, stm *ir.Stm, inside func(ir.Name) bool, globals map[ir.Name]ir.Param) *Bounds {
	outside := list.Map(list.Filter(ir.Free(stm), func(name ir.Name) bool { return name > 0 }), b.Lookup)
	return &Bounds{
		Calculator: Calculator{b, map[calculation]ir.Atom{}}, Caps: map[ir.Name]ir.Atom{}, Magnitude: Number(0), inside: inside,
		facts: Of(&ir.Fun{Params: outside, Body: &ir.Body{Stms: []*ir.Stm{stm}}}, globals), known: map[ir.Name]interval{},
	}
}

// Most returns a bound on a size, which is at least one, or else Unknown.
func (s *Bounds) Most(size ir.Atom) ir.Atom {
	return s.Apply(prim.Max, s.either(prim.Min, s.interval(size).most, s.Caps[size.Name]), Number(1))
}

func (s *Bounds) interval(a ir.Atom) interval {
	if !s.inside(a.Name) {
		return interval{s.of(a), s.of(a)}
	}
	found, done := s.known[a.Name]
	if !done {
		found = s.derive(a.Name)
		s.known[a.Name] = found
	}
	return found
}

// operand is interval for a value that goes into arithmetic, which must not wrap or round.
func (s *Bounds) operand(a ir.Atom) interval {
	found := s.interval(a)
	s.Magnitude = s.either(prim.Max, s.either(prim.Max, s.Magnitude, found.most), s.Apply(prim.Sub, Number(0), found.least))
	return found
}

func (s *Bounds) derive(name ir.Name) interval {
	if limit, isIndex := s.facts.Limit(name); isIndex {
		return interval{Number(0), s.Apply(prim.Max, Number(0), s.Apply(prim.Sub, s.interval(limit).most, Number(1)))}
	}
	switch e := s.facts.Definition(name).(type) { // partial
	case *ir.Identity:
		return s.interval(e.Value)
	case *ir.Convert:
		if _, isIndex := s.facts.Limit(e.Value.Name); isIndex && s.b.TypeOf(ir.Var(name)).Elem == prim.I64 {
			return s.operand(e.Value)
		}
	case *ir.Apply:
		if e.Type == prim.I64 && len(e.Args) == 2 && e.Op.Result(e.Type) == prim.I64 {
			return s.binary(e.Op, s.operand(e.Args[0]), s.operand(e.Args[1]))
		}
	}
	return interval{}
}

func (s *Bounds) binary(op prim.Op, x, y interval) interval {
	zero := Number(0)
	switch {
	case op == prim.Min:
		return interval{s.Apply(op, x.least, y.least), s.either(op, x.most, y.most)}
	case op == prim.Max:
		return interval{s.either(op, x.least, y.least), s.Apply(op, x.most, y.most)}
	case op == prim.Mod:
		return interval{s.Apply(prim.Min, y.least, zero), s.Apply(prim.Max, y.most, zero)}
	case op == prim.Rem:
		most := s.either(prim.Min, s.absolute(x), s.absolute(y))
		return interval{s.Apply(prim.Sub, zero, most), most}
	case op == prim.And && y.least == y.most && y.most != Unknown && !y.most.IsVar() && y.most.Const.Float() >= 0:
		return interval{zero, y.most}
	case x.least == Unknown || x.most == Unknown || y.least == Unknown || y.most == Unknown:
		return interval{} // it may wrap
	case op == prim.Add:
		return interval{s.Apply(op, x.least, y.least), s.Apply(op, x.most, y.most)}
	case op == prim.Sub:
		return interval{s.Apply(op, x.least, y.most), s.Apply(op, x.most, y.least)}
	case op == prim.Mul:
		most := s.Apply(op, s.absolute(x), s.absolute(y))
		s.Magnitude = s.Apply(prim.Max, s.Magnitude, most)
		return interval{s.Apply(prim.Sub, zero, most), most}
	case op == prim.Div, op == prim.Quot, op == prim.Shr:
		return interval{s.Apply(prim.Sub, zero, s.absolute(x)), s.absolute(x)}
	}
	return interval{}
}

func (s *Bounds) absolute(x interval) ir.Atom {
	return s.Apply(prim.Max, x.most, s.Apply(prim.Sub, Number(0), x.least))
}
