package cost

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
)

// Estimate bounds one run of some code, in the sizes that are known outside it. Both
// arms of a branch count.
type Estimate struct {
	// Work is in instructions.
	Work ir.Poly
	// Loaded is the bytes of the single elements that it reads.
	Loaded ir.Poly
	// Memory is the bytes of the arrays that it makes. The iterations of a loop reuse theirs.
	Memory ir.Poly
	// Parallelism adds up the points of its innermost parallel constructs, and is zero if it has none.
	Parallelism ir.Poly
	// Partial is set if it has a call, a While or a size of its own making. Each then counts as one.
	Partial bool
}

// Of estimates a statement or a body.
func Of(n ir.Node) Estimate {
	e := estimator{variance.BoundIn(n), new(bool)}
	total := e.within(n)
	total.Partial = *e.partial
	return total
}

// Bytes is the size of a scalar or an array.
func Bytes(t ir.Type) ir.Poly {
	return ir.Product(append(slices.Clip(t.Shape), ir.Int(int64(t.Elem.Size())))...)
}

type estimator struct {
	inside  variance.Inside
	partial *bool
}

// product multiplies the sizes that are known outside.
func (e estimator) product(sizes []ir.Atom) ir.Poly {
	known := slices.DeleteFunc(slices.Clone(sizes), func(size ir.Atom) bool { return e.inside[size.Name] })
	*e.partial = *e.partial || len(known) < len(sizes)
	return ir.Product(known...)
}

// within adds up the outermost statements in a node.
func (e estimator) within(n ir.Node) (sum Estimate) {
	ir.EachOutermost(n, func(stm *ir.Stm) {
		one := e.statement(stm)
		sum.Work, sum.Loaded = sum.Work.Add(one.Work), sum.Loaded.Add(one.Loaded)
		sum.Memory, sum.Parallelism = sum.Memory.Add(one.Memory), sum.Parallelism.Add(one.Parallelism)
	})
	return sum
}

func (e estimator) statement(stm *ir.Stm) Estimate {
	does, all := effects.Of(stm), e.within(stm.Exp)
	*e.partial = *e.partial || does.Has(effects.Calls) || ir.Is[*ir.While](stm)
	if axes := ir.AxesOf(stm.Exp); axes != nil {
		runs := e.product(ir.Sizes(axes))
		all.Work, all.Loaded = all.Work.Mul(runs), all.Loaded.Mul(runs)
		if does.Has(effects.Spawns) && len(all.Parallelism.Terms) == 0 {
			all.Memory, all.Parallelism = all.Memory.Mul(runs), runs
		} else if does.Has(effects.Spawns) {
			all.Memory, all.Parallelism = all.Memory.Mul(runs), all.Parallelism.Mul(runs)
		}
	}
	all.Work = all.Work.Add(ir.PolyConst(int64(Instructions(stm))))
	for _, p := range stm.Results {
		if does == effects.Loads {
			all.Loaded = Bytes(p.Type)
		} else if p.Type.IsArray() && effects.MakesArrays(stm) {
			elements := e.product(p.Type.Shape)
			all.Memory = all.Memory.Add(elements.Mul(Bytes(ir.Scalar(p.Type.Elem))))
			if does.Has(effects.Allocates) && does.Has(effects.Writes) {
				all.Work = all.Work.Add(elements)
			}
		}
	}
	return all
}

// AtMost reports whether p is a constant up to limit.
func AtMost(p ir.Poly, limit int64) bool {
	n, constant := p.Int()
	return constant && n <= limit
}

// UnknownTrips stands for the trips of a loop that cannot be foreseen.
const UnknownTrips = 16

// Guess returns the instructions of sequential code whose sizes are not known, given those of the functions that it calls.
func Guess(code ir.Node, ofCallee func(name string) float64) (work float64) {
	ir.EachOutermost(code, func(stm *ir.Stm) {
		own := float64(Instructions(stm)) + Guess(stm.Exp, ofCallee)
		if call, ok := stm.Exp.(*ir.Call); ok {
			own += ofCallee(call.Fun)
		} else if effects.Of(stm).Has(effects.Loops) {
			own *= UnknownTrips
		}
		work = min(work+own, math.MaxFloat32)
	})
	return work
}
