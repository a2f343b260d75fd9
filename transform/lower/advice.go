package lower

import (
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// A CPU is filled by very few points, so parallelism says little about which version is quickest
// there. A version that passes its threshold is therefore left if the others are estimated to be
// clearly quicker.

const (
	// clearly is the share of a version's time under which the others must stay.
	clearly = 0.75
	// unknownSize stands for a size that the host cannot work out beforehand.
	unknownSize = 16
)

// estimate is about a branch that chooses a version.
type estimate struct {
	// this is the time of that version, and others that of the other arm.
	this, others cost.Time
	// later has the names that are bound in the arms.
	later variance.Inside
}

// estimateVersions studies the branches of the host that take advice, in parallel since it reads all their kernels.
func (l *lowerer) estimateVersions() {
	var branches []*ir.If
	ir.EachOnHost(l.fun.Body, func(stm *ir.Stm) {
		if e, ok := stm.Exp.(*ir.If); ok {
			if guard := l.guards.Threshold(e); guard != nil && guard.Version != ir.Steps && guard.Role == "" {
				branches = append(branches, e)
			}
		}
	})
	found := make([]*estimate, len(branches))
	l.ctx.Tasks(l.fun.Name)(len(branches), func(i int) {
		e := branches[i]
		if byHost, _ := calls.In(e.Else); len(byHost) == 0 {
			found[i] = &estimate{l.clock().Host(e.Then), l.clock().Host(e.Else), variance.BoundIn(e)}
		}
	})
	l.estimates = map[*ir.If]*estimate{}
	for i, e := range branches {
		l.estimates[e] = found[i]
	}
}

// condition returns that of a branch, with the advice if the branch chooses a version.
func (l *lowerer) condition(e *ir.If) build.Value {
	cond, times := l.value(e.Cond), l.estimates[e]
	if times == nil {
		return cond
	}
	f := formula{l, times.later}
	this, others := f.time(times.this), f.time(times.others)
	return cond.And(l.b.Advice(l.useOf(l.guards.Threshold(e)), build.Has(imp.IsCPU).Not().Or(this.Mul(cycles(clearly)).Le(others))))
}

// A formula turns a time into an expression of the host, in f64 so that nothing overflows.
type formula struct {
	*lowerer
	// later has the names that are bound in the versions.
	later variance.Inside
}

func cycles(x float64) build.Value { return build.Float(prim.F64, x) }

func (f formula) time(t cost.Time) build.Value {
	sum := cycles(t.Cycles)
	for i, term := range t.Terms {
		if i == 0 && t.Cycles == 0 {
			sum = f.term(term)
		} else {
			sum = sum.Add(f.term(term))
		}
	}
	return sum
}

func (f formula) term(t cost.Term) build.Value {
	count := cycles(1)
	for i, size := range t.Sizes {
		factor := f.size(size, maxSizeDepth)
		if t.Lanes > 0 && i == len(t.Sizes)-1 {
			factor = factor.AtLeast(t.Lanes)
		}
		if factor = factor.To(prim.F64); i == 0 {
			count = factor
		} else {
			count = count.Mul(factor)
		}
	}
	switch t.Kind {
	case cost.Repeated:
	case cost.Shared:
		count = count.Div(kernels.Cores().To(prim.F64)).Max(cycles(1))
	case cost.Stored:
		var each build.Value
		for i := len(cost.CyclesPerByte) - 1; i >= 0; i-- {
			if rate := cost.CyclesPerByte[i]; each.Exists() {
				each = count.Le(cycles(rate.UpTo)).Select(cycles(rate.Cycles), each)
			} else {
				each = cycles(rate.Cycles)
			}
		}
		return count.Mul(each)
	case cost.Least:
		return f.time(t.Of[0]).Min(f.time(t.Of[1]))
	}
	return count.Mul(f.time(t.Of[0]))
}

// maxSizeDepth bounds the expression of a size, whose parts may be shared many times over.
const maxSizeDepth = 4

// size works a size out ahead of its statement, if that is arithmetic that cannot fail.
func (f formula) size(a ir.Atom, depth int) build.Value {
	if !f.later[a.Name] {
		return f.value(a).To(prim.I64)
	}
	e := f.clock().Apply(a, prim.Add, prim.Sub, prim.Mul, prim.Min, prim.Max)
	if e == nil || depth == 0 || !e.Type.IsInt() {
		return build.Int(unknownSize)
	}
	return build.Op(e.Op, prim.I64, f.size(e.Args[0], depth-1), f.size(e.Args[1], depth-1))
}
