package ranges

import "slices"

// fact is a sum that is not negative.
type fact struct {
	sum
	// latest is its leading unknown, by which a search passes over most facts.
	latest unknown
	// A condition, which comes from a branch, a caller or an index, also bounds the unknowns
	// after its leading one. That brings in a later unknown, so it is inUse only once in a proof.
	isCondition, inUse bool
}

// system proves inequalities from facts. It cancels the goal's leading summand by a
// multiple of a fact, until a constant is left.
type system struct {
	facts []fact
	// fuel bounds the steps of a proof, and fuelEach those for one of its inequalities.
	fuel, fuelEach int
	// byCases proves a goal for each value that its latest unknown may have.
	byCases func(goal sum) bool
}

func (s *system) know(nonNegative sum) { s.add(fact{sum: nonNegative}) }

// add leaves out what is known already, since a search would try it again in vain.
func (s *system) add(f fact) {
	if variable, _ := f.split(); !f.lost && len(variable) > 0 && !s.states(f.sum) {
		f.latest = variable[0].of.first()
		s.facts = append(s.facts, f)
	}
}

// states reports whether a goal is some fact, or that plus a positive constant.
func (s *system) states(goal sum) bool {
	variable, n := goal.split()
	for i := range s.facts {
		if f := &s.facts[i]; f.latest == variable[0].of.first() {
			if own, m := f.split(); m <= n && slices.Equal(own, variable) {
				return true
			}
		}
	}
	return false
}

// atMost reports whether a + gap <= b for certain.
func (s *system) atMost(a, b sum, gap int64) bool {
	spare := max(s.fuel-s.fuelEach, 0)
	s.fuel -= spare
	proved := s.holds(b.minus(a).shifted(-gap))
	s.fuel += spare
	return proved
}

// holds reports whether a sum is certain not to be negative.
func (s *system) holds(goal sum) bool {
	if variable, n := goal.split(); goal.lost || len(variable) == 0 {
		return !goal.lost && n >= 0
	}
	return s.states(goal) || s.cancels(goal, false) || s.fuel > 0 && s.byCases(goal) || s.cancels(goal, true)
}

// cancels tries the facts that bound the goal's latest unknown: either those in which it leads
// too, or conditions in which it does not. That is how 0 <= i < n shows that n is positive.
func (s *system) cancels(goal sum, byTail bool) bool {
	lead := goal.summands[0]
	recurs := len(goal.summands) > 1 && goal.summands[1].of.first() == lead.of.first()
	for i := len(s.facts) - 1; i >= 0 && s.fuel > 0; i-- {
		if f := &s.facts[i]; byTail && (!f.isCondition || f.inUse) || !byTail && f.latest != lead.of.first() {
			continue
		}
		f := s.facts[i]
		candidates := f.summands[:1]
		if byTail {
			candidates = f.summands[1:]
		}
		for _, x := range candidates {
			sameSign := (x.coeff < 0) == (lead.coeff < 0)
			if x.of.first() != lead.of.first() || !sameSign && !recurs || f.isHuge() && !goal.isHuge() {
				continue
			}
			s.fuel--
			s.facts[i].inUse = f.inUse || byTail
			proved := recurs && s.holdsByFactor(goal, f.sum, x) || sameSign && s.holdsBy(goal, f.sum, x)
			if s.facts[i].inUse = f.inUse; proved {
				return true
			}
		}
	}
	return false
}

// holdsByFactor cancels all the multiples of x in goal at once. In m*i - k*i, that takes only
// m - k not to be negative.
func (s *system) holdsByFactor(goal, fact sum, x summand) bool {
	factor := goal.over(x)
	return len(factor.summands) > 1 && s.holds(factor) && s.holds(goal.minus(factor.times(fact)))
}

// holdsBy cancels the leading summand of goal against the summand x of a fact. For
// an integer g and a positive m, g >= 0 follows from m*g + m - 1 >= 0.
func (s *system) holdsBy(goal, fact sum, x summand) bool {
	lead := goal.summands[0]
	scale, times := summand{coeff: magnitude(x.coeff)}, magnitude(lead.coeff)
	if times%scale.coeff == 0 {
		scale.coeff, times = 1, times/scale.coeff
	}
	by, divides := lead.of.over(x.of)
	if !divides {
		by = 0
		if scale.of, divides = x.of.over(lead.of); !divides || !s.holds(single(1, scale.of).shifted(-1)) {
			return false
		}
	}
	if scale != (summand{coeff: 1}) {
		goal = constant(-1).plusTimes(scale.coeff, scale.of, goal.shifted(1))
	}
	return (by == 0 || s.holds(single(1, by))) && s.holds(goal.plusTimes(-times, by, fact))
}

// isHuge reports whether a sum has a term like the limit of a type. A fact with one is of use
// only to a goal with one.
func (s sum) isHuge() bool {
	return slices.ContainsFunc(s.summands, func(x summand) bool { return x == maxInt64.summands[0] || x.coeff >= maxElements/2 })
}
