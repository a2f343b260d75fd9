package ranges

import (
	"math"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// maxElements is more than the elements of any array and the iterations of any loop.
const maxElements = 1 << 56

// The limits on the proof of one condition.
const (
	proofFuel        = 400
	inequalityFuel   = 40
	proofDepth       = 8
	proofComparisons = 24
)

// maxInt64 stands for the greatest i64, which no sum could hold beside another constant.
// It is the first unknown of every proof.
var maxInt64, minusMaxInt64 = unknown(1).sum(), sum{}.minus(unknown(1).sum())

// Prover proves conditions by polynomials, as in
//
//	t < n/b, i < b   =>   t*b + i <= (n/b - 1)*b + b - 1 <= n - 1
//
// A variable stands for a polynomial only once that is shown to fit its type.
// Otherwise it may have wrapped, and is an unknown of its own.
type Prover struct {
	system
	known  *Facts
	values []valued
	// choices has, by unknown, the min, max or select that defines it, if one does.
	choices []*ir.Apply
	depth   int

	// These are for addresses: how many more definitions may be multiplied out unchecked,
	// what has come of that, and the names in strides.
	expansions int
	sizes      []valued
	inStrides  []ir.Name
}

// valued is a variable with the polynomial that it equals.
type valued struct {
	name ir.Name
	sum  sum
}

// progress is how much a prover has found out, as a point to go back to.
type progress struct{ facts, values, sizes int }

func (p *Prover) progress() progress { return progress{len(p.facts), len(p.values), len(p.sizes)} }

func (p *Prover) forgetSince(then progress) {
	p.keepFirst(then.facts)
	p.values, p.sizes = p.values[:then.values], p.sizes[:then.sizes]
}

// premises is the state of a prover that has learnt the comparisons of a scope, and nothing else.
// Every question in that scope starts from it.
type premises struct {
	scope Mark
	progress
	unknowns, fuel int
}

// Prover returns a prover for the open scope, which is valid until the next is asked for.
func (f *Facts) Prover() *Prover {
	if f.prover == nil {
		f.prover = &Prover{known: f}
		f.prover.byCases = f.prover.splitChoice
	}
	p := f.prover
	p.fuelEach, p.expansions, p.inStrides = inequalityFuel, 0, nil
	if start := f.premises; start != nil && start.scope == f.Mark() {
		p.forgetSince(start.progress)
		p.choices, p.fuel = p.choices[:start.unknowns], start.fuel
		return p
	}
	p.forgetSince(progress{})
	p.choices, p.fuel = append(p.choices[:0], nil, nil), proofFuel
	p.know(maxInt64.shifted(-math.MaxInt64 / 2))
	p.learn(f.comparisons[max(0, len(f.comparisons)-proofComparisons):])
	f.premises = &premises{f.Mark(), p.progress(), len(p.choices), p.fuel}
	return p
}

func (p *Prover) learn(comparisons []comparison) {
	for _, c := range comparisons {
		if b, a := p.valueOf(c.b), p.valueOf(c.a); !c.unordered || p.atMost(a, b, 0) {
			p.add(fact{sum: b.minus(a).shifted(-c.gap), isCondition: true})
		} else if p.atMost(b, a, 0) {
			p.add(fact{sum: a.minus(b).shifted(-c.gap), isCondition: true})
		}
	}
}

// Proves reports whether a bool is certain to be true.
func (p *Prover) Proves(cond ir.Atom) bool {
	p.fuel = proofFuel
	return p.proves(cond, ConditionDepth)
}

// NonNegative reports whether an i64 is certain not to be negative.
func (p *Prover) NonNegative(a ir.Atom) bool { return p.holds(p.valueOf(a)) }

// isOrdered reports whether all values of a type are integers that an i64 can hold.
func isOrdered(t prim.Type) bool { return t.IsInt() && t != prim.U64 }

func (p *Prover) proves(cond ir.Atom, depth int) bool {
	e, ok := p.known.Definition(cond.Name).(*ir.Apply)
	switch {
	case !ok || depth < 0 || len(e.Args) != 2:
		return false
	case e.Op == prim.And:
		return p.proves(e.Args[1], depth-1) && p.proves(e.Args[0], depth-1)
	case e.Op == prim.Or:
		return p.proves(e.Args[0], depth-1) || p.supposing(e.Args[0], false, func() bool { return p.proves(e.Args[1], depth-1) })
	case !isOrdered(e.Type):
		return false
	}
	for _, c := range comparisonsOf(e, true) {
		b, a := p.valueOf(c.b), p.valueOf(c.a)
		if holds := c.unordered && p.atMost(b, a, c.gap) || p.atMost(a, b, c.gap); !holds {
			return false
		}
	}
	return true
}

// supposing forgets afterwards all that was found out under the condition.
func (p *Prover) supposing(cond ir.Atom, value bool, prove func() bool) bool {
	before, mark := p.progress(), p.known.Mark()
	p.known.Assume(cond, value)
	p.learn(p.known.comparisons[mark.comparisons:])
	proved := prove()
	p.known.Release(mark)
	p.forgetSince(before)
	return proved
}

func (p *Prover) splitChoice(goal sum) bool {
	e := p.choices[goal.latest()]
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
func (p *Prover) valueOf(a ir.Atom) sum {
	if !a.IsVar() {
		return constant(a.Const.Int())
	}
	for _, v := range p.values {
		if v.name == a.Name {
			return v.sum
		}
	}
	p.depth++
	value := p.derive(a)
	p.depth--
	p.values = append(p.values, valued{a.Name, value})
	return value
}

func (p *Prover) derive(a ir.Atom) sum {
	v := *p.known.lookup(a.Name)
	if limit, isIndex := p.known.Limit(a.Name); isIndex {
		return p.newIndex(v.Interval, p.size(limit))
	}
	if p.known.isExtent(a, ir.Int(1)) {
		v.Hi = min(v.Hi, maxElements)
	}
	if p.depth > proofDepth {
		return p.newUnknown(v.Interval, nil)
	}
	if e, ok := v.def.(*ir.Apply); ok {
		return p.applied(v.Interval, e)
	}
	if from, t, ok := p.known.converted(v.def); ok && isOrdered(t) {
		if value := p.valueOf(from); t.Interval().Within(v.elem.Interval()) || p.fits(value, v.elem) {
			return value
		}
	}
	return p.newUnknown(v.Interval, nil)
}

func (p *Prover) fits(value sum, t prim.Type) bool {
	if t.Size() == 8 {
		return p.atMost(value, maxInt64, 0) && p.atMost(minusMaxInt64, value, -1)
	}
	return p.atMost(value, constant(t.Interval().Hi), 0) && p.atMost(constant(t.Interval().Lo), value, 0)
}

// newUnknown stands for any number in an interval.
func (p *Prover) newUnknown(x prim.Interval, choice *ir.Apply) sum {
	if len(p.choices) > math.MaxUint8 {
		return sum{lost: true}
	}
	value := unknown(len(p.choices)).sum()
	p.choices = append(p.choices, choice)
	if x.Lo >= -maxElements {
		p.know(value.shifted(-x.Lo))
	} else {
		p.know(value.plus(maxInt64).shifted(1))
	}
	if x.Hi <= maxElements {
		p.know(constant(x.Hi).minus(value))
	} else {
		p.know(maxInt64.minus(value))
	}
	return value
}

// newIndex stands for any number in an interval that is below a limit.
func (p *Prover) newIndex(x prim.Interval, limit sum) sum {
	value := p.newUnknown(x.Intersect(prim.Interval{Hi: maxElements}), nil)
	p.know(limit.shifted(-1))
	if len(limit.summands) == 1 && !limit.lost {
		// No factor of a positive product is zero.
		for rest := limit.summands[0].of; rest != 0; rest <<= 8 {
			if factor := rest.first().sum(); p.holds(factor) {
				p.know(factor.shifted(-1))
			}
		}
	}
	p.add(fact{sum: limit.minus(value).shifted(-1), isCondition: true})
	return value
}

// applied returns the result of an operator, which is known to lie in an interval.
func (p *Prover) applied(result prim.Interval, e *ir.Apply) sum {
	switch e.Op {
	case prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.Shl:
		value := unwrapped(e, p.valueOf)
		if e.Op == prim.Mul && p.known.isExtent(e.Args[0], e.Args[1]) && !value.lost {
			p.know(constant(maxElements).minus(value))
			return value
		} else if p.fits(value, e.Type) {
			return value
		}
	case prim.Div, prim.Quot, prim.Mod, prim.Rem, prim.Shr:
		return p.divided(result, e)
	case prim.Min, prim.Max, prim.Select, prim.And:
		operands, choice := [...]sum{p.valueOf(e.Args[len(e.Args)-2]), p.valueOf(e.Args[len(e.Args)-1])}, e
		if e.Op == prim.And {
			choice = nil
		}
		value := p.newUnknown(result, choice)
		for _, operand := range operands {
			switch {
			case e.Op == prim.Min:
				p.know(operand.minus(value))
			case e.Op == prim.Max:
				p.know(value.minus(operand))
			case e.Op == prim.And && p.atMost(sum{}, operand, 0):
				p.know(value)
				p.know(operand.minus(value))
			}
		}
		return value
	default:
	}
	return p.newUnknown(result, nil)
}

// unwrapped returns what an operator gives if it does not wrap, or a lost sum if that is no polynomial.
func unwrapped(e *ir.Apply, valueOf func(ir.Atom) sum) sum {
	switch e.Op {
	case prim.Add:
		return valueOf(e.Args[0]).plus(valueOf(e.Args[1]))
	case prim.Sub:
		return valueOf(e.Args[0]).minus(valueOf(e.Args[1]))
	case prim.Mul:
		return valueOf(e.Args[0]).times(valueOf(e.Args[1]))
	case prim.Neg:
		return sum{}.minus(valueOf(e.Args[0]))
	case prim.Shl:
		return valueOf(e.Args[0]).times(powerOfTwo(e))
	default:
		return sum{lost: true}
	}
}

// powerOfTwo returns what a shift multiplies or divides by.
func powerOfTwo(e *ir.Apply) sum {
	n, ok := e.Args[1].Int()
	if !ok || n < 0 || n >= int64(e.Type.Bits())-1 {
		return sum{lost: true}
	}
	return constant(1 << n)
}

// divided knows something only of a division by a positive number that rounds down.
func (p *Prover) divided(result prim.Interval, e *ir.Apply) sum {
	x, y := p.valueOf(e.Args[0]), p.valueOf(e.Args[1])
	if e.Op == prim.Shr {
		y = powerOfTwo(e)
	}
	value, nonNegative := p.newUnknown(result, nil), p.atMost(sum{}, x, 0)
	if !nonNegative && (e.Op == prim.Quot || e.Op == prim.Rem) || !p.atMost(sum{}, y, 1) {
		return value
	}
	if nonNegative {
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
