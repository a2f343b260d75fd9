package simplify

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// An assertion that bounds cannot decide gets a proof by polynomials, as in
//
//	t < n/b, i < b   =>   t*b + i <= (n/b - 1)*b + b - 1 <= n - 1
//
// A variable stands for a polynomial only once that is shown to fit its type.
// Otherwise it may have wrapped, and is an unknown of its own.

// vast is more than the elements of any array and the iterations of any loop.
const vast = 1 << 56

// The limits on one proof.
const (
	proofFuel       = 400
	proofDepth      = 8
	proofConditions = 10
	proofUnknowns   = 100
)

// greatest is the unknown that stands for the greatest i64, which no sum could hold
// beside another constant.
const greatest unknown = 1

// meaning is the polynomial that a variable equals.
type meaning struct {
	name ir.Name
	sum  sum
}

type prover struct {
	system
	r        *rewriter
	meanings []meaning
	// choices has, by unknown, the min, max or select that defines it, if one does.
	choices []*ir.Apply
	depth   int
	// tried has the assertions that a later round need not try, unless they change.
	tried map[*ir.Stm]bool
}

// dropProvedConditions takes from an assertion the parts that cannot fail.
func (r *rewriter) dropProvedConditions(stm *ir.Stm, e *ir.Assert) bool {
	if _, def := definition[*ir.Apply](r, e.Cond.Name); def == nil || r.prover.tried[stm] {
		return false
	}
	p := &r.prover
	p.start(r)
	p.tried[stm] = true
	rest := p.unproved(e.Cond, conditionSteps)
	return rest != e.Cond && r.replace(stm, &ir.Assert{Cond: rest, Message: e.Message, Values: e.Values})
}

func (p *prover) start(r *rewriter) {
	if p.r == nil {
		p.r, p.byCases, p.tried = r, p.splitChoice, map[*ir.Stm]bool{}
	}
	p.facts, p.meanings, p.choices, p.fuel = p.facts[:0], p.meanings[:0], append(p.choices[:0], nil, nil), proofFuel
	p.know(single(1, monomialOf(greatest)).shifted(-math.MaxInt64 / 2))
	for _, c := range r.conditions[max(0, len(r.conditions)-proofConditions):] {
		r.eachImplied(c, conditionSteps, p.assume)
	}
}

// unproved returns what is left of a conjunction. The upper limit of an index comes
// last, and goes first, since it may show that the index does not wrap.
func (p *prover) unproved(cond ir.Atom, steps int) ir.Atom {
	if args := p.r.appliedBy(prim.And, cond); args != nil && steps > 0 {
		second := p.unproved(args[1], steps-1)
		if first := p.unproved(args[0], steps-1); first != args[0] || second != args[1] {
			return p.r.resolved(p.r.apply(prim.And, prim.Bool, first, second))
		}
	} else if p.fuel = proofFuel; p.proves(cond, steps) {
		return ir.Bool(true)
	}
	return cond
}

func isOrdered(t prim.Type) bool { return t.IsInt() && t != prim.U64 }

func (p *prover) proves(cond ir.Atom, steps int) bool {
	e, def := definition[*ir.Apply](p.r, cond.Name)
	switch {
	case def == nil || steps < 0 || len(e.Args) != 2:
		return false
	case e.Type == prim.Bool && e.Op == prim.And:
		return p.proves(e.Args[1], steps-1) && p.proves(e.Args[0], steps-1)
	case e.Type == prim.Bool && e.Op == prim.Or:
		return p.proves(e.Args[0], steps-1) || p.supposing(e.Args[0], false, func() bool { return p.proves(e.Args[1], steps-1) })
	case !isOrdered(e.Type):
		return false
	}
	b, a := p.valueOf(e.Args[1]), p.valueOf(e.Args[0])
	switch e.Op {
	case prim.Lt:
		return p.atMost(a, b, 1)
	case prim.Le:
		return p.atMost(a, b, 0)
	case prim.Eq:
		return p.atMost(a, b, 0) && p.atMost(b, a, 0)
	default:
		return e.Op == prim.Ne && (p.atMost(b, a, 1) || p.atMost(a, b, 1))
	}
}

// supposing forgets afterwards all that was found out under the condition.
func (p *prover) supposing(cond ir.Atom, value bool, prove func() bool) bool {
	facts, meanings := len(p.facts), len(p.meanings)
	p.r.eachImplied(condition{cond, value}, conditionSteps, p.assume)
	proved := prove()
	p.facts, p.meanings = p.facts[:facts], p.meanings[:meanings]
	return proved
}

// assume learns from the comparison that defines a condition, if there is one.
func (p *prover) assume(c condition, e *ir.Apply) {
	if e == nil || !isOrdered(e.Type) {
		return
	}
	if b, a := p.valueOf(e.Args[1]), p.valueOf(e.Args[0]); showsEqual(e.Op, c.value) {
		p.assumeAtMost(a, b, 0)
		p.assumeAtMost(b, a, 0)
	} else {
		assumeOrder(p, e.Op, c.value, a, b)
	}
}

func (p *prover) assumeAtMost(a, b sum, gap int64) {
	known := len(p.facts)
	if p.know(b.minus(a).shifted(-gap)); len(p.facts) > known {
		p.facts[known].isCondition = true
	}
}

func (p *prover) splitChoice(goal sum) bool {
	e := p.choices[goal.summands[0].of.first()]
	if e == nil {
		return false
	}
	p.fuel--
	holdsFor := func(a ir.Atom) func() bool { return func() bool { return p.holds(goal.with(p.valueOf(a))) } }
	if e.Op == prim.Select {
		return p.supposing(e.Args[0], true, holdsFor(e.Args[1])) && p.supposing(e.Args[0], false, holdsFor(e.Args[2]))
	}
	return holdsFor(e.Args[0])() && holdsFor(e.Args[1])()
}

// valueOf returns the polynomial that an integer equals. It is not for a u64.
func (p *prover) valueOf(a ir.Atom) sum {
	if !a.IsVar() {
		return constant(a.Const.Int())
	}
	for _, m := range p.meanings {
		if m.name == a.Name {
			return m.sum
		}
	}
	p.depth++
	value := p.derive(a)
	p.depth--
	p.meanings = append(p.meanings, meaning{a.Name, value})
	return value
}

func (p *prover) derive(a ir.Atom) sum {
	v := *p.r.lookup(a.Name)
	t := v.param.Type.Elem
	if v.limit != (ir.Atom{}) {
		return p.index(v)
	}
	if p.depth <= proofDepth && v.def != nil {
		switch e := v.def.Exp.(type) {
		case *ir.Convert:
			if isOrdered(p.r.typeOf(e.Value).Elem) {
				if value := p.valueOf(e.Value); p.fits(value, t) {
					return value
				}
			}
		case *ir.Apply:
			if len(e.Args) > 1 {
				return p.applied(v, e)
			}
		default:
		}
	}
	return p.newUnknown(v, nil)
}

func (p *prover) fits(value sum, t prim.Type) bool {
	if t.Size() == 8 {
		top := single(1, monomialOf(greatest))
		return p.atMost(value, top, 0) && p.atMost(sum{}.minus(top), value, -1)
	}
	room := boundsOfType(t)
	return p.atMost(value, constant(room.hi), 0) && p.atMost(constant(room.lo), value, 0)
}

// newUnknown stands for a variable, with what its bounds say.
func (p *prover) newUnknown(v variable, choice *ir.Apply) sum {
	if len(p.choices) > proofUnknowns {
		return sum{lost: true}
	}
	value, top := single(1, monomialOf(unknown(len(p.choices)))), single(1, monomialOf(greatest))
	p.choices = append(p.choices, choice)
	if v.bounds.lo >= -vast {
		p.know(value.shifted(-v.bounds.lo))
	} else {
		p.know(value.plus(top).shifted(1))
	}
	switch {
	case v.bounds.hi <= vast:
		p.know(constant(v.bounds.hi).minus(value))
	case slices.Contains(p.r.extents, extent{v.param.Atom(), ir.Int(1)}):
		p.know(constant(vast).minus(value))
	default:
		p.know(top.minus(value))
	}
	return value
}

func (p *prover) index(v variable) sum {
	limit := p.valueOf(v.limit)
	v.bounds.hi = min(v.bounds.hi, vast)
	value := p.newUnknown(v, nil)
	p.know(limit.shifted(-1))
	if len(limit.summands) == 1 && !limit.lost {
		// No factor of a positive product is zero.
		for rest := limit.summands[0].of; rest != 0; rest <<= 8 {
			if factor := single(1, monomialOf(rest.first())); p.holds(factor) {
				p.know(factor.shifted(-1))
			}
		}
	}
	p.know(limit.minus(value).shifted(-1))
	return value
}

func (p *prover) applied(v variable, e *ir.Apply) sum {
	first, second := e.Args[len(e.Args)-2], e.Args[len(e.Args)-1]
	switch e.Op {
	case prim.Add, prim.Sub, prim.Mul, prim.Shl:
		if value, ok := p.unwrapped(e); ok {
			return value
		}
	case prim.Div, prim.Quot, prim.Mod, prim.Rem, prim.Shr:
		return p.divided(v, e)
	case prim.Min, prim.Max, prim.Select:
		x, y := p.valueOf(first), p.valueOf(second)
		value := p.newUnknown(v, e)
		for _, operand := range []sum{x, y} {
			switch e.Op {
			case prim.Min:
				p.know(operand.minus(value))
			case prim.Max:
				p.know(value.minus(operand))
			}
		}
		return value
	case prim.And:
		x, y := p.valueOf(first), p.valueOf(second)
		value := p.newUnknown(v, nil)
		for _, mask := range []sum{x, y} {
			if p.atMost(sum{}, mask, 0) {
				p.know(value)
				p.know(mask.minus(value))
			}
		}
		return value
	default:
	}
	return p.newUnknown(v, nil)
}

// powerOfTwo returns what a shift multiplies or divides by.
func powerOfTwo(e *ir.Apply) sum {
	n, ok := e.Args[1].Int()
	if !ok || n < 0 || n >= int64(e.Type.Bits())-1 {
		return sum{lost: true}
	}
	return constant(1 << n)
}

func (p *prover) unwrapped(e *ir.Apply) (value sum, ok bool) {
	x, y := p.valueOf(e.Args[0]), p.valueOf(e.Args[1])
	switch e.Op {
	case prim.Add:
		value = x.plus(y)
	case prim.Sub:
		value = x.minus(y)
	case prim.Shl:
		value = x.times(powerOfTwo(e))
	default:
		value = x.times(y)
		if slices.Contains(p.r.extents, extent{e.Args[0], e.Args[1]}) || slices.Contains(p.r.extents, extent{e.Args[1], e.Args[0]}) {
			p.know(constant(vast).minus(value))
			return value, !value.lost
		}
	}
	return value, p.fits(value, e.Type)
}

// divided knows something only of a division by a positive number that rounds down.
func (p *prover) divided(v variable, e *ir.Apply) sum {
	x, y := p.valueOf(e.Args[0]), p.valueOf(e.Args[1])
	if e.Op == prim.Shr {
		y = powerOfTwo(e)
	}
	value, natural := p.newUnknown(v, nil), p.atMost(sum{}, x, 0)
	if !natural && (e.Op == prim.Quot || e.Op == prim.Rem) || !p.atMost(sum{}, y, 1) {
		return value
	}
	if natural {
		p.know(value)
		p.know(x.minus(value))
	}
	remainder := value
	if e.Op != prim.Mod && e.Op != prim.Rem {
		remainder = x.minus(value.times(y))
	}
	p.know(remainder)
	p.know(y.minus(remainder).shifted(-1))
	return value
}

// extent is two sizes whose product is the number of elements in some array.
type extent [2]ir.Atom

// maxExtents bounds the list that a proof searches.
const maxExtents = 32

func (r *rewriter) noteExtent(e extent) {
	if len(r.extents) < maxExtents && !slices.Contains(r.extents, e) {
		r.extents = append(r.extents, e)
	}
}

// noteExtents is for arrays that the open scope has or is making.
func (r *rewriter) noteExtents(arrays []ir.Param) {
	for _, p := range arrays {
		switch shape := p.Type.Shape; {
		case p.Type.Elem == prim.Unit:
		case len(shape) == 1:
			r.noteExtent(extent{shape[0], ir.Int(1)})
		case len(shape) == 2:
			r.noteExtent(extent{shape[0], shape[1]})
		}
	}
}
