package ranges

import (
	"math"
	"slices"
)

// fact is a sum that is not negative.
type fact struct {
	sum
	// previous is the position, from one up, of the last fact before it that has the same leading unknown.
	previous int32
	huge     bool
	// A condition, which comes from a branch, a caller or an index, also bounds the unknowns
	// after its leading one. That brings in a later unknown, so it is inUse only once in a proof.
	isCondition, inUse bool
}

// system proves inequalities from facts. It cancels the goal's leading summand by a
// multiple of a fact, until a constant is left.
type system struct {
	facts []fact
	// lastLedBy has the position, from one up, of the last fact that each unknown leads.
	lastLedBy [math.MaxUint8 + 1]int32
	// conditions has the indices of the facts that are conditions.
	conditions []int
	// scratch is a stack of the summands of the goals that the search has open.
	scratch []summand
	// fuel bounds the steps of a proof, and fuelEach those for one of its inequalities.
	fuel, fuelEach int
	// byCases proves a goal for each value that its latest unknown may have.
	byCases func(goal sum) bool
}

func (s *system) know(nonNegative sum) { s.add(fact{sum: nonNegative}) }

// add leaves out what is known already, since a search would try it again in vain.
func (s *system) add(f fact) {
	if variable, _ := f.split(); f.lost || len(variable) == 0 || s.states(f.sum) {
		return
	}
	if f.isCondition {
		s.conditions = append(s.conditions, len(s.facts))
	}
	f.previous, f.huge = s.lastLedBy[f.latest()], f.isHuge()
	s.facts = append(s.facts, f)
	s.lastLedBy[f.latest()] = int32(len(s.facts))
}

// keepFirst forgets all but the first n facts.
func (s *system) keepFirst(n int) {
	for _, f := range slices.Backward(s.facts[n:]) {
		s.lastLedBy[f.latest()] = f.previous
		if f.isCondition {
			s.conditions = s.conditions[:len(s.conditions)-1]
		}
	}
	s.facts = s.facts[:n]
}

// states reports whether a goal is some fact, or that plus a positive constant.
func (s *system) states(goal sum) bool {
	variable, n := goal.split()
	for at := s.lastLedBy[goal.latest()]; at > 0; at = s.facts[at-1].previous {
		if own, m := s.facts[at-1].split(); m <= n && slices.Equal(own, variable) {
			return true
		}
	}
	return false
}

// atMost reports whether a + gap <= b for certain.
func (s *system) atMost(a, b sum, gap int64) bool {
	spare := max(s.fuel-s.fuelEach, 0)
	s.fuel -= spare
	open := len(s.scratch)
	proved := s.holds(s.subgoal(s.subgoal(b, -1, 0, a), -gap, 0, one))
	s.fuel, s.scratch = s.fuel+spare, s.scratch[:open]
	return proved
}

// holds reports whether a sum is certain not to be negative.
func (s *system) holds(goal sum) bool {
	if variable, n := goal.split(); goal.lost || len(variable) == 0 {
		return !goal.lost && n >= 0
	}
	return s.states(goal) || s.holdsByLead(goal) || s.fuel > 0 && s.byCases(goal) || s.holdsByTail(goal)
}

// subgoal is a.plusTimes, for a sum that is done with when the scratch stack is next cut.
func (s *system) subgoal(a sum, coeff int64, by monomial, b sum) sum {
	if len(b.summands) == 0 || coeff == 0 {
		return sum{a.summands, a.lost || b.lost}
	}
	s.scratch = slices.Grow(s.scratch, len(a.summands)+len(b.summands))
	result := a.plusTimesIn(s.scratch[len(s.scratch):], coeff, by, b)
	s.scratch = s.scratch[:len(s.scratch)+len(result.summands)]
	return result
}

// holdsByLead tries the facts in which the goal's latest unknown leads too.
func (s *system) holdsByLead(goal sum) bool {
	for at := s.lastLedBy[goal.latest()]; at > 0 && s.fuel > 0; at = s.facts[at-1].previous {
		if f := &s.facts[at-1]; s.cancels(goal, f, f.summands[0]) {
			return true
		}
	}
	return false
}

// holdsByTail tries the conditions that have the goal's latest unknown after their leading
// summand. That is how 0 <= i < n shows that n is positive.
func (s *system) holdsByTail(goal sum) bool {
	for k := len(s.conditions) - 1; k >= 0 && s.fuel > 0; k-- {
		i := s.conditions[k]
		if s.facts[i].inUse {
			continue
		}
		for _, x := range s.facts[i].summands[1:] {
			if x.of.first() != goal.latest() {
				continue
			}
			s.facts[i].inUse = true
			proved := s.cancels(goal, &s.facts[i], x)
			if s.facts[i].inUse = false; proved {
				return true
			}
		}
	}
	return false
}

// cancels proves a goal by the summand x of a fact, which has the goal's latest unknown.
func (s *system) cancels(goal sum, f *fact, x summand) bool {
	recurs := len(goal.summands) > 1 && goal.summands[1].of.first() == goal.latest()
	sameSign := (x.coeff < 0) == (goal.summands[0].coeff < 0)
	if !sameSign && !recurs || f.huge && !goal.isHuge() {
		return false
	}
	s.fuel--
	open := len(s.scratch)
	proved := recurs && s.holdsByFactor(goal, f.sum, x) || sameSign && s.holdsBy(goal, f.sum, x)
	s.scratch = s.scratch[:open]
	return proved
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
		if scale.of, divides = x.of.over(lead.of); !divides || !s.holds(s.subgoal(minusOne, 1, scale.of, one)) {
			return false
		}
	}
	if scale != (summand{coeff: 1}) {
		goal = s.subgoal(minusOne, scale.coeff, scale.of, s.subgoal(goal, 1, 0, one))
	}
	return (by == 0 || s.holds(s.subgoal(sum{}, 1, by, one))) && s.holds(s.subgoal(goal, -times, by, fact))
}

// isHuge reports whether a sum has a term like the limit of a type. A fact with one is of use
// only to a goal with one.
func (s sum) isHuge() bool {
	return slices.ContainsFunc(s.summands, func(x summand) bool { return x == maxInt64.summands[0] || x.coeff >= maxElements/2 })
}
