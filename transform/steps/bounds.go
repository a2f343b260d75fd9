package steps

import (
	"math"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// calculator emits the host's arithmetic on f64s, which no product of sizes overflows. It
// folds constants and shares what is repeated. The zero Atom stands for an unknown number.
type calculator struct {
	b    *ir.Builder
	done map[calculation]ir.Atom
}

// calculation is an operator and its operands, or a conversion if it has no operator.
type calculation struct {
	op   prim.Op
	x, y ir.Atom
}

var unknown ir.Atom

func number(x float64) ir.Atom {
	return ir.Const(prim.Value{Bits: math.Float64bits(x), Type: prim.F64})
}

func (c calculator) once(key calculation, emit func() ir.Atom) ir.Atom {
	if c.done[key] == unknown {
		c.done[key] = emit()
	}
	return c.done[key]
}

func (c calculator) of(integer ir.Atom) ir.Atom {
	if !integer.IsVar() {
		return ir.Const(prim.Convert(prim.F64, integer.Const))
	}
	return c.once(calculation{x: integer}, func() ir.Atom { return c.b.Convert(prim.F64, integer) })
}

func (c calculator) apply(op prim.Op, x, y ir.Atom) ir.Atom {
	switch {
	case x == unknown || y == unknown:
		return unknown
	case !x.IsVar() && !y.IsVar():
		return ir.Const(prim.Eval(op, prim.F64, x.Const, y.Const))
	case op == prim.Mul && x == number(1), op == prim.Add && x == number(0):
		return y
	case op == prim.Mul && y == number(1), op == prim.Add && y == number(0), (op == prim.Min || op == prim.Max) && x == y:
		return x
	}
	return c.once(calculation{op, x, y}, func() ir.Atom { return c.b.Apply(op, x, y) })
}

// either is apply, but makes do with one operand if the other is unknown.
func (c calculator) either(op prim.Op, x, y ir.Atom) ir.Atom {
	switch {
	case x == unknown:
		return y
	case y == unknown:
		return x
	}
	return c.apply(op, x, y)
}

// interval holds an integer in all the trips of a loop. Either end may be unknown.
type interval struct{ least, most ir.Atom }

// bounds finds, by interval arithmetic on the host, how large a size inside a loop can be.
type bounds struct {
	calculator
	inside variance.Inside
	defs   uses.Definitions
	// limits has what each index of a loop or a step stays below.
	limits map[ir.Name]ir.Atom
	// lengths has, for a size that has been used to walk an array, the length of that array.
	lengths map[ir.Name]ir.Atom
	known   map[ir.Name]interval
	// magnitude is the largest end of any interval that a bound was computed from.
	magnitude ir.Atom
}

// most returns a bound on a size, which is at least one, or else unknown.
func (s *bounds) most(size ir.Atom) ir.Atom {
	return s.apply(prim.Max, s.either(prim.Min, s.interval(size).most, s.lengths[size.Name]), number(1))
}

func (s *bounds) interval(a ir.Atom) interval {
	if !s.inside[a.Name] {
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
func (s *bounds) operand(a ir.Atom) interval {
	found := s.interval(a)
	s.magnitude = s.either(prim.Max, s.either(prim.Max, s.magnitude, found.most), s.apply(prim.Sub, number(0), found.least))
	return found
}

func (s *bounds) derive(name ir.Name) interval {
	if limit, isIndex := s.limits[name]; isIndex {
		return interval{number(0), s.apply(prim.Max, number(0), s.apply(prim.Sub, s.interval(limit).most, number(1)))}
	}
	if s.defs[name] == nil {
		return interval{}
	}
	switch e := s.defs[name].Exp.(type) { // partial
	case *ir.Identity:
		return s.interval(e.Value)
	case *ir.Convert:
		if _, isIndex := s.limits[e.Value.Name]; isIndex && s.b.TypeOf(ir.Var(name)).Elem == prim.I64 {
			return s.operand(e.Value)
		}
	case *ir.Apply:
		if e.Type == prim.I64 && len(e.Args) == 2 && e.Op.Result(e.Type) == prim.I64 {
			return s.binary(e.Op, s.operand(e.Args[0]), s.operand(e.Args[1]))
		}
	}
	return interval{}
}

func (s *bounds) binary(op prim.Op, x, y interval) interval {
	zero := number(0)
	switch {
	case op == prim.Min:
		return interval{s.apply(op, x.least, y.least), s.either(op, x.most, y.most)}
	case op == prim.Max:
		return interval{s.either(op, x.least, y.least), s.apply(op, x.most, y.most)}
	case op == prim.Mod:
		return interval{s.apply(prim.Min, y.least, zero), s.apply(prim.Max, y.most, zero)}
	case op == prim.Rem:
		most := s.either(prim.Min, s.absolute(x), s.absolute(y))
		return interval{s.apply(prim.Sub, zero, most), most}
	case op == prim.And && y.least == y.most && y.most != unknown && !y.most.IsVar() && y.most.Const.Float() >= 0:
		return interval{zero, y.most}
	case x.least == unknown || x.most == unknown || y.least == unknown || y.most == unknown:
		return interval{} // it may wrap
	case op == prim.Add:
		return interval{s.apply(op, x.least, y.least), s.apply(op, x.most, y.most)}
	case op == prim.Sub:
		return interval{s.apply(op, x.least, y.most), s.apply(op, x.most, y.least)}
	case op == prim.Mul:
		most := s.apply(op, s.absolute(x), s.absolute(y))
		s.magnitude = s.apply(prim.Max, s.magnitude, most)
		return interval{s.apply(prim.Sub, zero, most), most}
	case op == prim.Div, op == prim.Quot, op == prim.Shr:
		return interval{s.apply(prim.Sub, zero, s.absolute(x)), s.absolute(x)}
	}
	return interval{}
}

func (s *bounds) absolute(x interval) ir.Atom {
	return s.apply(prim.Max, x.most, s.apply(prim.Sub, number(0), x.least))
}

// learn notes the sizes that cannot pass the length of an array if a statement succeeds: the
// count of a slice, and the width of a step that reads an element at each of its indices.
// It returns them, since this holds only for the rest of the statement's body.
func (s *bounds) learn(stm *ir.Stm) (sizes []ir.Name) {
	limit := func(size ir.Atom, array ir.Name, dim int) {
		if s.inside[size.Name] && s.most(size) == unknown {
			s.lengths[size.Name], sizes = s.most(s.b.Lookup(array).Type.Shape[dim]), append(sizes, size.Name)
		}
	}
	sliced := func(array ir.Name, slice []ir.DimIndex) {
		for dim, d := range slice {
			if !d.Fixed && !d.Stride.IsVar() && !d.Stride.Is(0) {
				limit(d.Count, array, dim)
			}
		}
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Index:
		sliced(e.Array, e.Slice)
	case *ir.Update:
		sliced(e.Array, e.Slice)
	}
	p := ir.ParallelOf(stm.Exp)
	if len(p.Space) == 0 || len(p.Space) > 2 || len(p.Space) == 2 && !p.Space[0].Size.Is(1) {
		return sizes
	}
	axis := p.Space[len(p.Space)-1]
	for _, inner := range p.Body.Stms {
		if e, ok := inner.Exp.(*ir.Index); ok {
			for dim, d := range e.Slice {
				if d.Fixed && s.follows(d.Start, axis.Index.Atom(), p.Body) {
					limit(axis.Size, e.Array, dim)
				}
			}
		}
	}
	return sizes
}

// follows reports whether a position is an index, plus something from outside its body.
func (s *bounds) follows(position, index ir.Atom, body *ir.Body) bool {
	if position == index || s.defs[position.Name] == nil {
		return position == index
	}
	isOutside := func(a ir.Atom) bool { return a != index && !variance.BoundIn(body)[a.Name] }
	e, ok := s.defs[position.Name].Exp.(*ir.Apply)
	return ok && e.Op == prim.Add && (e.Args[0] == index && isOutside(e.Args[1]) || e.Args[1] == index && isOutside(e.Args[0]))
}
