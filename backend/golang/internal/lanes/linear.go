package lanes

import (
	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/prim"
)

// A rule tries to execute integer arithmetic without looking at each lane. No operand is varying.
type rule func(*Group, *step) (done bool)

// linearRule may return nil.
func linearRule(in *bytecode.Instruction) rule {
	if in.Op == 0 && in.Result.IsInt() {
		return (*Group).resizeLinear
	}
	return linearRules[in.Op]
}

var linearRules = map[prim.Op]rule{
	prim.Add: (*Group).addLinear, prim.Sub: (*Group).subtractLinear, prim.Mul: (*Group).multiplyLinear, prim.Shl: (*Group).shiftLinear,
	prim.Lt: (*Group).compareLinear, prim.Le: (*Group).compareLinear, prim.Eq: (*Group).compareLinear, prim.Ne: (*Group).compareLinear,
	prim.Min: (*Group).compareLinear, prim.Max: (*Group).compareLinear,
	prim.Shr: (*Group).quotientLinear, prim.Quot: (*Group).quotientLinear, prim.Rem: (*Group).remainderLinear, prim.And: (*Group).remainderLinear,
}

func (g *Group) addLinear(s *step) bool {
	g.setLinear(s, g.scalars[s.X]+g.scalars[s.Y], g.stride(s.X)+g.stride(s.Y))
	return true
}

func (g *Group) subtractLinear(s *step) bool {
	g.setLinear(s, g.scalars[s.X]-g.scalars[s.Y], g.stride(s.X)-g.stride(s.Y))
	return true
}

func (g *Group) multiplyLinear(s *step) bool {
	if !g.isUniform(s.X) && !g.isUniform(s.Y) {
		return false
	}
	x, y := g.scalars[s.X], g.scalars[s.Y]
	g.setLinear(s, x*y, g.stride(s.X)*y+g.stride(s.Y)*x)
	return true
}

func (g *Group) shiftLinear(s *step) bool {
	if !g.isUniform(s.Y) {
		return false
	}
	count := g.scalars[s.Y] & uint64(s.From.Bits()-1)
	g.setLinear(s, g.scalars[s.X]<<count, g.stride(s.X)<<count)
	return true
}

// ends are the values of a register in the first and last active lanes, and its stride. They are
// extended to 64 bits by the sign, if the type has one.
type ends struct{ first, last, stride int64 }

// longestStride keeps the distance between two lanes far from overflowing.
const longestStride = 1 << 48

// ends also reports whether the lanes between get from one end to the other without wrapping.
func (g *Group) ends(register int32, t prim.Type) (e ends, monotonic bool) {
	spare := uint(64-t.Bits()) & 63
	e.stride = int64(g.stride(register)<<spare) >> spare
	first := (g.scalars[register] + uint64(e.stride)*uint64(g.active.first)) << spare
	distance := e.stride * int64(g.active.last-g.active.first)
	last := first + uint64(distance)<<spare
	descends := last < first
	if t.IsSigned() {
		e.first, e.last, descends = int64(first)>>spare, int64(last)>>spare, int64(last) < int64(first)
	} else {
		e.first, e.last = int64(first>>spare), int64(last>>spare)
	}
	return e, e.last-e.first == distance && descends == (distance < 0) && uint64(e.stride+longestStride) <= 2*longestStride
}

// setFrom is setLinear, given the value of the first active lane.
func (g *Group) setFrom(s *step, first, stride int64) {
	g.setLinear(s, uint64(first-stride*int64(g.active.first)), uint64(stride))
}

func (g *Group) resizeLinear(s *step) bool {
	if s.Result.Size() <= s.From.Size() {
		g.setLinear(s, g.scalars[s.X], g.stride(s.X))
		return true
	}
	x, monotonic := g.ends(s.X, s.From)
	if monotonic {
		g.setFrom(s, x.first, x.stride)
	}
	return monotonic
}

// compareLinear relies on two straight lines crossing at most once.
func (g *Group) compareLinear(s *step) bool {
	x, xMonotonic := g.ends(s.X, s.From)
	y, yMonotonic := g.ends(s.Y, s.From)
	if !xMonotonic || !yMonotonic {
		return false
	}
	if s.From == prim.U64 { // flipping the top bit makes the order that of an i64
		const top = -1 << 63
		x.first, x.last, y.first, y.last = x.first^top, x.last^top, y.first^top, y.last^top
	}
	below, above := x.first < y.first && x.last < y.last, x.first > y.first && x.last > y.last
	atMost, atLeast := x.first <= y.first && x.last <= y.last, x.first >= y.first && x.last >= y.last
	var always, never bool
	switch s.Op {
	case prim.Lt:
		always, never = below, atLeast
	case prim.Le:
		always, never = atMost, above
	case prim.Eq:
		always, never = atMost && atLeast, below || above
	case prim.Ne:
		always, never = below || above, atMost && atLeast
	case prim.Min: // whether the result is x
		always, never = atMost, atLeast
	default:
		always, never = atLeast, atMost
	}
	switch {
	case !always && !never:
		return false
	case s.Result == prim.Bool:
		g.setUniform(s, prim.BoolValue(always).Bits)
	case always:
		g.copyFrom(s, s.X)
	default:
		g.copyFrom(s, s.Y)
	}
	return true
}

// dividend returns the ends of X, and whether they are monotonic and not negative and Y is uniform.
func (g *Group) dividend(s *step) (ends, bool) {
	x, monotonic := g.ends(s.X, s.From)
	return x, monotonic && x.first|x.last >= 0 && g.isUniform(s.Y)
}

// quotientLinear finds a quotient that is the same at both ends, and so between them.
func (g *Group) quotientLinear(s *step) bool {
	if _, ok := g.dividend(s); !ok {
		return false
	}
	quotient := g.inLane(s, g.active.first)
	if quotient != g.inLane(s, g.active.last) {
		return false
	}
	g.setUniform(s, quotient)
	return true
}

// remainderLinear finds a remainder that goes with such a quotient. A mask of low bits takes one too.
func (g *Group) remainderLinear(s *step) bool {
	x, ok := g.dividend(s)
	if y := g.scalars[s.Y]; !ok || s.Op == prim.And && y&(y+1) != 0 {
		return false
	}
	first, last := int64(g.inLane(s, g.active.first)), int64(g.inLane(s, g.active.last))
	if last-first != x.last-x.first {
		return false
	}
	g.setFrom(s, first, x.stride)
	return true
}
