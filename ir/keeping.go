package ir

import "slices"

// Kept returns the elements whose flag is set, which is xs itself if all are.
func Kept[T any](xs []T, keep []bool) []T {
	if !slices.Contains(keep, false) {
		return xs
	}
	var ys []T
	for i, x := range xs {
		if keep[i] {
			ys = append(ys, x)
		}
	}
	return ys
}

// Keeping returns the body with only some of its results.
func (b *Body) Keeping(keep []bool) *Body {
	if !slices.Contains(keep, false) {
		return b
	}
	return &Body{Stms: b.Stms, Results: Kept(b.Results, keep)}
}

// Keeping returns a compound statement with only some of its results. They must include
// a While's condition, and depend on no state or component of an operator that goes.
func (s *Stm) Keeping(keep []bool) *Stm {
	results := Kept(s.Results, keep)
	if e, ok := s.Exp.(*If); ok {
		return s.Binding(results, &If{Cond: e.Cond, Then: e.Then.Keeping(keep), Else: e.Else.Keeping(keep)})
	}
	if init, state, body := LoopOf(s.Exp); body != nil {
		moved := func(cond int) int { return len(Kept(state[:cond], keep[:cond])) }
		return s.Binding(results, WithState(s.Exp, Kept(init, keep), Kept(state, keep), body.Keeping(keep), moved))
	}
	return s.Binding(results, parallelKeeping(s.Exp, keep))
}

func parallelKeeping(old Exp, keep []bool) Exp {
	p, rest := ParallelOf(old), keep
	var yields []bool
	ops := make([]*Operator, len(p.Ops))
	for i, op := range p.Ops {
		own := rest[:len(op.Neutral)]
		ops[i], yields, rest = op.Keeping(own), append(yields, own...), rest[len(own):]
	}
	var targets []Target
	for _, target := range p.Targets {
		own := rest[:len(target.Dests)]
		written := slices.Contains(own, true)
		write := append(slices.Repeat([]bool{written}, target.Rank), own...)
		yields, rest = append(yields, slices.Repeat(write, 1+target.More)...), rest[len(own):]
		if written {
			target.Dests, target.Combine, target.Current = Kept(target.Dests, own), target.Combine.Keeping(own), Kept(target.Current, own)
			targets = append(targets, target)
		}
	}
	body := p.Body.Keeping(append(yields, rest...))
	alive := func(ops []*Operator) []*Operator {
		return slices.Clip(slices.DeleteFunc(ops, func(op *Operator) bool { return op == nil }))
	}
	switch e := old.(type) { // partial
	case *Sweep:
		return &Sweep{Scans: alive(ops[:len(e.Scans)]), Reduces: alive(ops[len(e.Scans):]), Axis: e.Axis, Body: body}
	case *Fold:
		return &Fold{Ops: alive(ops), Axis: e.Axis, Body: body}
	case *Scatter:
		return &Scatter{Targets: targets, Axis: e.Axis, Body: body}
	case *OneThread:
		return &OneThread{Body: body}
	case *OneGroup:
		return e.WithBody(body)
	case *SegMap:
		return WithWorkers(e, e.Workers, body)
	case *SegScatter:
		return &SegScatter{Targets: targets, Workers: e.Workers, Space: e.Space, Scan: e.Scan, Body: body}
	case *SegHist:
		return &SegHist{Scratch: e.Scratch, Targets: targets, Space: e.Space, Body: body}
	case *SegReduce:
		if ops = alive(ops); len(ops) > 0 {
			return &SegReduce{Scratch: Kept(e.Scratch, keep), Ops: ops, Space: e.Space, Body: body}
		}
	case *SegScan:
		if ops = alive(ops); len(ops) > 0 {
			return &SegScan{Ops: ops, Space: e.Space, Body: body}
		}
	}
	return &SegMap{Space: p.Space, Body: body}
}

// Keeping returns the operator on some of its components, or nil on none.
func (op *Operator) Keeping(keep []bool) *Operator {
	if op == nil || !slices.Contains(keep, true) {
		return nil
	}
	return &Operator{
		Neutral: Kept(op.Neutral, keep), Commutative: op.Commutative,
		Left: Kept(op.Left, keep), Right: Kept(op.Right, keep), Body: op.Body.Keeping(keep),
	}
}
