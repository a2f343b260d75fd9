package vectorise

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// mostGathers bounds the gathers and scatters in one body. Each is code for every lane,
// and the driver's time grows with the square of that.
const mostGathers = 128

// These bound the statements of a loop that gets a copy for whole vectors. The gain is greatest
// where an inner loop stores, since each of its trips may wait for a masked store of the last.
const longestWrittenTwice, longestStoringTwice = 64, 300

// isWorthWritingTwice reports whether a loop's body should get a copy for whole vectors.
func (p *plan) isWorthWritingTwice(body *region) bool {
	statements, loops, storesInLoop := 0, false, false
	var survey func(r *region, inLoop bool)
	survey = func(r *region, inLoop bool) {
		for _, st := range r.steps {
			statements++
			if s, stores := st.stmt.(*imp.Store); stores && inLoop && !p.ownedByLane(s.To.Block) {
				storesInLoop = true
			}
			for _, inner := range st.inner {
				if loops = loops || inner.loop; !inner.isFailing() {
					survey(inner, inLoop || inner.loop)
				}
			}
		}
	}
	survey(body, false)
	return !body.breaks && (!loops && statements <= longestWrittenTwice || storesInLoop && statements <= longestStoringTwice)
}

// mispredictions is about what scalar code loses at a branch that its trips take differently.
const mispredictions = 4

// isProfitable asks for a clear gain, since the costs are rough.
func (p *plan) isProfitable() bool {
	scalar, vector := p.costs(p.body)
	return p.gathers <= mostGathers && vector <= scalar*float64(p.lanes)*5/8
}

// mostlyConsecutive guesses whether an index is mostly consecutive, as it is if it has
// been clamped or wrapped around.
func (p *plan) mostlyConsecutive(expr imp.Expr) bool {
	switch e := expr.(type) { // partial
	case *imp.Ref:
		return p.facts[e.Var].shape == consecutive || p.facts[e.Var].mostlyConsecutive
	case *imp.Convert:
		return p.mostlyConsecutive(e.Value)
	case *imp.Apply:
		switch e.Op {
		case prim.Sub:
			return p.mostlyConsecutive(e.Args[0])
		case prim.Add, prim.Min, prim.Max, prim.And, prim.Select:
			return slices.ContainsFunc(e.Args, p.mostlyConsecutive)
		default:
		}
	}
	return false
}

// costs estimates the instructions for one trip through a region, and for a vector of trips.
// It also counts the gathers.
func (p *plan) costs(r *region) (scalar, vector float64) {
	lanes := float64(p.lanes)
	count := func(one, all float64) { scalar, vector = scalar+one, vector+all }
	w := imp.Walker{
		OnExpr: func(e imp.Expr) bool { return p.shapeOf(e) == varying },
		OnAddress: func(a imp.Address) bool {
			s := p.shapeOf(a.Index)
			switch stride := math.Abs(float64(s.step)); {
			case s == varying && !p.ownedByLane(a.Block) && p.mostlyConsecutive(a.Index):
				count(2, lanes)
				p.gathers++
			case s == varying || stride > imp.ShortStride || s != uniform && p.ownedByLane(a.Block):
				count(2, 3*lanes)
				p.gathers++
			case s != uniform || p.ownedByLane(a.Block):
				count(1, 2*max(stride, 1))
			}
			return false // scalar code steps its addresses for nothing
		},
		OnApply: func(e *imp.Apply) bool {
			count(costsOfOp(e, lanes))
			return true
		},
	}
	for _, st := range r.steps {
		if st.shared || r.isFailing() {
			continue
		}
		switch s := st.stmt.(type) { // partial
		case *imp.If:
			if w.Expr(s.Cond); st.inner[0].divergent && !st.inner[0].isFailing() {
				count(mispredictions, 2)
			}
		case *imp.Call:
			if w.Stmt(s); p.shapeOfCall(s) == varying {
				count(p.versionOf(s.Fun).scalarCost, p.versionOf(s.Fun).vectorCost)
			}
		case *imp.For, *imp.Loop:
		default:
			w.Stmt(s)
		}
		for _, inner := range st.inner {
			one, all := p.costs(inner)
			switch {
			case inner.loop && inner.divergent:
				count(8*one, 12*all)
			case inner.loop:
				count(8*one, 8*all)
			case inner.divergent: // a trip takes one arm, and a vector often both
				count(one/2, all*3/4)
			default:
				count(one/2, all/2)
			}
		}
	}
	return scalar, vector
}

func costsOfOp(e *imp.Apply, lanes float64) (scalar, vector float64) {
	op, t := e.Op, e.Type
	registers := float64(max(t.Size()/4, 1))
	switch {
	case isSmallDivision(e):
		return 5, 10
	case t.IsInt() && (op == prim.Quot || op == prim.Rem):
		return 4, 5 * lanes
	case t == prim.U64 && op == prim.MulHi:
		return 2, 12 * registers
	case t == prim.I64 && op == prim.MulHi:
		return 1, 2 * lanes
	case t.IsInt() && t.Bits() == 64 && op == prim.Mul && !isWidened(e.Args[0]):
		return 1, 4 * registers
	case op == prim.Div || op == prim.Sqrt:
		return 4, 4 * registers
	case t.IsFloat() && (op == prim.Add || op == prim.Fma || op == prim.Mad):
		// A running sum cannot be regrouped, so scalar code waits for each addition.
		return 5, registers
	default:
		return 1, registers
	}
}

// isWidened reports whether a factor is a u32 in 64 bits, which one instruction multiplies.
func isWidened(factor imp.Expr) bool {
	e, ok := factor.(*imp.Convert)
	return ok && e.From == prim.U32 && e.To == prim.U64
}

// isCheap reports whether an arm costs less than a mispredicted test to skip it. It then runs even
// with an empty mask, so it must not touch memory.
func (p *plan) isCheap(arm *region) bool {
	cost, pure := 0.0, true
	w := imp.Walker{
		OnLoad:  func(*imp.Load) bool { pure = false; return false },
		OnApply: func(e *imp.Apply) bool { one, _ := costsOfOp(e, 1); cost += one; return true },
	}
	for _, st := range arm.steps {
		if s, assigns := st.stmt.(*imp.Assign); !assigns || p.Decl(s.Var).ForFailure {
			return false
		}
		w.Stmt(st.stmt)
	}
	return pure && cost <= 8
}
