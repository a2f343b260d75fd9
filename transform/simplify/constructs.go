package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// loop is what For and While have in common.
type loop struct {
	init  []ir.Atom
	state []ir.Param
	body  *ir.Body
	// cond is the position of a While's condition in state, or -1.
	cond int
}

func asLoop(exp ir.Exp) (loop, bool) {
	switch e := exp.(type) {
	case *ir.For:
		return loop{e.Init, e.State, e.Body, -1}, true
	case *ir.While:
		return loop{e.Init, e.State, e.Body, e.Cond}, true
	default:
		return loop{}, false
	}
}

// keeping returns a loop like old with only some state, the condition among it.
func (l loop) keeping(old ir.Exp, keep []bool) ir.Exp {
	init, state, body := kept(l.init, keep), kept(l.state, keep), keptResults(l.body, keep)
	if e, ok := old.(*ir.For); ok {
		return &ir.For{Init: init, Trips: e.Trips, Index: e.Index, State: state, Body: body}
	}
	return &ir.While{Init: init, Cond: len(kept(l.state[:l.cond], keep[:l.cond])), State: state, Body: body}
}

// parallel is what sweeps, scatters and kernels have in common. Its results are
// those of the operators and then the mapped values, or else those of the targets.
type parallel struct {
	operators []*ir.Operator
	targets   []ir.Target
	space     []ir.Axis
	body      *ir.Body
}

func asParallel(exp ir.Exp) (parallel, bool) {
	switch e := exp.(type) {
	case *ir.Sweep:
		return parallel{operators: slices.Concat(e.Scans, e.Reduces), space: []ir.Axis{e.Axis}, body: e.Body}, true
	case *ir.Fold:
		return parallel{operators: e.Ops, space: []ir.Axis{e.Axis}, body: e.Body}, true
	case *ir.Scatter:
		return parallel{targets: e.Targets, space: []ir.Axis{e.Axis}, body: e.Body}, true
	case *ir.SegMap:
		return parallel{space: e.Space, body: e.Body}, true
	case *ir.SegReduce:
		return parallel{operators: e.Ops, space: e.Space, body: e.Body}, true
	case *ir.SegScan:
		return parallel{operators: e.Ops, space: e.Space, body: e.Body}, true
	case *ir.SegScatter:
		return parallel{targets: e.Targets, space: e.Space, body: e.Body}, true
	case *ir.SegHist:
		return parallel{targets: e.Targets, space: e.Space, body: e.Body}, true
	default:
		return parallel{}, false
	}
}

// keeping returns a construct like old with only some results. Those that are
// kept of an operator must not depend on its others.
func (p parallel) keeping(old ir.Exp, keep []bool) ir.Exp {
	var yields []bool
	operators := make([]*ir.Operator, len(p.operators))
	for i, op := range p.operators {
		own := keep[:len(op.Neutral)]
		operators[i], yields, keep = keptOperator(op, own), append(yields, own...), keep[len(own):]
	}
	var targets []ir.Target
	for _, target := range p.targets {
		own := keep[:len(target.Dests)]
		written := slices.Contains(own, true)
		yields, keep = slices.Concat(yields, slices.Repeat([]bool{written}, target.Rank), own), keep[len(own):]
		if written {
			targets = append(targets, ir.Target{Dests: kept(target.Dests, own), Rank: target.Rank, Combine: keptOperator(target.Combine, own)})
		}
	}
	body := keptResults(p.body, append(yields, keep...))
	alive := func(ops []*ir.Operator) []*ir.Operator {
		return slices.Clip(slices.DeleteFunc(ops, func(op *ir.Operator) bool { return op == nil }))
	}
	switch e := old.(type) {
	case *ir.Sweep:
		return &ir.Sweep{Scans: alive(operators[:len(e.Scans)]), Reduces: alive(operators[len(e.Scans):]), Axis: e.Axis, Body: body}
	case *ir.Fold:
		return &ir.Fold{Ops: alive(operators), Axis: e.Axis, Body: body}
	case *ir.Scatter:
		return &ir.Scatter{Targets: targets, Axis: e.Axis, Body: body}
	case *ir.SegMap:
		return &ir.SegMap{Group: e.Group, Space: p.space, Body: body}
	case *ir.SegScatter:
		return &ir.SegScatter{Targets: targets, Space: p.space, Body: body}
	case *ir.SegHist:
		return &ir.SegHist{Targets: targets, Space: p.space, Body: body}
	case *ir.SegReduce:
		if operators = alive(operators); len(operators) > 0 {
			return &ir.SegReduce{Ops: operators, Space: p.space, Body: body}
		}
	case *ir.SegScan:
		if operators = alive(operators); len(operators) > 0 {
			return &ir.SegScan{Ops: operators, Space: p.space, Body: body}
		}
	default:
	}
	return &ir.SegMap{Space: p.space, Body: body}
}

// keptOperator returns the operator on some of its components, or nil on none.
func keptOperator(op *ir.Operator, keep []bool) *ir.Operator {
	if op == nil || !slices.Contains(keep, true) {
		return nil
	}
	return &ir.Operator{
		Neutral: kept(op.Neutral, keep), Commutative: op.Commutative,
		Left: kept(op.Left, keep), Right: kept(op.Right, keep), Body: keptResults(op.Body, keep),
	}
}
