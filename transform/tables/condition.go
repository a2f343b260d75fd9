package tables

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// An ordinal is the position of a value among all the bit patterns of its type, in the order of
// the numbers. Among floats -0 comes just before 0, and the NaNs lie beyond both infinities.

func lastOrdinal(t prim.Type) uint64 {
	if t == prim.Bool {
		return 1
	}
	return math.MaxUint64 >> (64 - t.Bits())
}

func signBit(t prim.Type) uint64 { return 1 << (t.Bits() - 1) }

func ordinal(v prim.Value) uint64 {
	switch t := v.Type; {
	case t.IsFloat() && v.Bits&signBit(t) != 0:
		return v.Bits ^ lastOrdinal(t)
	case t.IsFloat() || t.IsSigned():
		return v.Bits ^ signBit(t)
	default:
		return v.Bits
	}
}

// bound says that a variable's ordinal is from first to last.
type bound struct {
	variable    ir.Name
	first, last uint64
}

// condition holds where all the bounds of one of its boxes do.
type (
	condition []box
	box       []bound
)

// mostParts bounds the operators of one condition, and the boxes that come of them.
const mostParts = 64

// conditionOf describes where a bool has the wanted value.
func (f *function) conditionOf(test ir.Atom, wanted bool) condition {
	budget := mostParts
	return f.analyse(test, wanted, &budget)
}

// analyse treats a bool that it cannot look into as a variable of its own.
func (f *function) analyse(test ir.Atom, wanted bool, budget *int) condition {
	if !test.IsVar() {
		if test.Const.Bool() == wanted {
			return condition{nil}
		}
		return nil
	}
	*budget--
	if e := f.operators[test.Name]; e != nil && *budget > 0 {
		switch e.Op {
		case prim.Not:
			return f.analyse(e.Args[0], !wanted, budget)
		case prim.And, prim.Or:
			x, y := f.analyse(e.Args[0], wanted, budget), f.analyse(e.Args[1], wanted, budget)
			if (e.Op == prim.Or) == wanted {
				return slices.Concat(x, y)
			}
			if len(x)*len(y) <= mostParts {
				return both(x, y)
			}
		case prim.Eq, prim.Ne, prim.Lt, prim.Le:
			if c, ok := comparison(e, wanted); ok {
				return c
			}
		default:
		}
	}
	value := ordinal(prim.BoolValue(wanted))
	return condition{{{test.Name, value, value}}}
}

func both(x, y condition) (c condition) {
	for _, left := range x {
		for _, right := range y {
			c = append(c, slices.Concat(left, right))
		}
	}
	return c
}

// comparison describes one of a variable with a constant.
func comparison(e *ir.Apply, wanted bool) (c condition, ok bool) {
	variable, constant, t := e.Args[0], e.Args[1], e.Type
	flipped := constant.IsVar()
	if flipped {
		variable, constant = constant, variable
	}
	if !variable.IsVar() || constant.IsVar() || t == prim.Unit || t.IsFloat() && math.IsNaN(constant.Const.Float()) {
		return nil, false
	}
	equal := bound{variable.Name, ordinal(constant.Const), ordinal(constant.Const)}
	numbers := bound{variable.Name, 0, lastOrdinal(t)}
	if t.IsFloat() {
		numbers.first, numbers.last = ordinal(prim.FloatValue(t, math.Inf(-1))), ordinal(prim.FloatValue(t, math.Inf(1)))
		if constant.Const.Float() == 0 {
			equal.first, equal.last = signBit(t)-1, signBit(t)
		}
	}
	below, above := numbers.outside(equal)
	all := bound{variable.Name, 0, lastOrdinal(t)}
	negativeNaNs, positiveNaNs := all.outside(numbers)
	// An operator has one value throughout each of these parts.
	for _, part := range []struct {
		where condition
		holds bool
	}{
		{below, e.Op == prim.Ne || e.Op != prim.Eq && !flipped},
		{condition{{equal}}, e.Op == prim.Eq || e.Op == prim.Le},
		{above, e.Op == prim.Ne || e.Op != prim.Eq && flipped},
		{slices.Concat(negativeNaNs, positiveNaNs), e.Op == prim.Ne},
	} {
		if part.holds == wanted {
			c = c.or(part.where)
		}
	}
	return c, true
}

// outside returns the parts of b before and after a bound within it.
func (b bound) outside(inner bound) (before, after condition) {
	if b.first < inner.first {
		before = condition{{{b.variable, b.first, inner.first - 1}}}
	}
	if inner.last < b.last {
		after = condition{{{b.variable, inner.last + 1, b.last}}}
	}
	return before, after
}

// or is for conditions on one variable. It joins neighbours, which then need no cut between them.
func (c condition) or(later condition) condition {
	for _, next := range later {
		if n := len(c) - 1; n >= 0 && next[0].first > 0 && c[n][0].last == next[0].first-1 {
			c[n] = box{{next[0].variable, c[n][0].first, next[0].last}}
		} else {
			c = append(c, next)
		}
	}
	return c
}
