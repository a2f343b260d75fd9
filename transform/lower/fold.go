package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

func (l *lowerer) row(e *ir.Fold) kernels.Row {
	return kernels.Row{Width: l.value(e.Axis.Size), Source: l.source([]ir.Axis{e.Axis}, e.Body, nil)}
}

// sharedFold returns the Fold in a map's body that its threads can share, or nil.
//
// Every thread that shares it runs the statements before it, so they must write nothing.
// Those after it may be given a partial total once one of those has failed, so they must terminate.
func (l *lowerer) sharedFold(e *ir.SegMap) *ir.Fold {
	if l.b.OnDevice() || e.Group != nil || e.Workers != nil {
		return nil
	}
	fold := leadingFold(e.Body)
	if fold == nil || ir.Any(e.Body, mayWrite) {
		return nil
	}
	// The operators are applied where the names of the kernel are not bound.
	own := map[ir.Name]bool{}
	ir.EachParam(e, func(p ir.Param) { own[p.Name] = !p.Type.Same(ir.Scalar(prim.Unit)) })
	for _, op := range fold.Ops {
		if slices.ContainsFunc(ir.Free(op), func(name ir.Name) bool { return own[name] }) {
			return nil
		}
	}
	return fold
}

func holdsFold(n ir.Node) bool { return ir.Any(n, ir.Is[*ir.Fold]) }

// firstFoldAt returns the position of the first statement that holds a Fold, or -1.
func firstFoldAt(body *ir.Body) int {
	return slices.IndexFunc(body.Stms, func(stm *ir.Stm) bool { return holdsFold(stm) })
}

// armWithFold returns the arm of a branch that holds a Fold, its condition, and the other.
func armWithFold(e *ir.If) (arm *ir.Body, taken bool, other *ir.Body) {
	if holdsFold(e.Then) {
		return e.Then, true, e.Else
	}
	return e.Else, false, e.Then
}

// leadingFold returns a body's first Fold, if only branches are around it and nothing
// after it loops.
func leadingFold(body *ir.Body) *ir.Fold {
	at := firstFoldAt(body)
	if at < 0 || effects.Any(&ir.Body{Stms: body.Stms[at+1:]}, effects.Loops|effects.Calls) {
		return nil
	}
	switch e := body.Stms[at].Exp.(type) { // partial
	case *ir.Fold:
		return e
	case *ir.If:
		arm, _, _ := armWithFold(e)
		return leadingFold(arm)
	}
	return nil
}

func mayWrite(stm *ir.Stm) bool {
	return effects.Of(stm).Has(effects.Arrays|effects.Accumulates) && !effects.IsView(stm)
}

// raggedReduce launches a map whose threads share this Fold.
func (l *lowerer) raggedReduce(stm *ir.Stm, e *ir.SegMap, fold *ir.Fold) {
	body := func(index []build.Value, listed bool, reduce kernels.Reducer) {
		point := l.enter(e.Space, index)
		l.aroundFold(e.Body, listed, reduce, func() { l.writeRows(stm.Results, point, e.Body.Results) })
	}
	kernels.ReduceRagged(l.b, l.kernelName("reduce"), l.sizes(e.Space), l.operator(fold.Ops...), costOf(fold.Body), body)
}

// aroundFold lowers a body and then what follows it, but leaves its Fold to reduce. A point
// that is listed has reached that once, so it takes the same way again without asking.
func (l *lowerer) aroundFold(body *ir.Body, listed bool, reduce kernels.Reducer, follow func()) {
	at := firstFoldAt(body)
	stm := body.Stms[at]
	l.statements(&ir.Body{Stms: body.Stms[:at]}, nil)
	rest := func(values []build.Value) {
		l.bindAll(stm.Results, values)
		l.statements(&ir.Body{Stms: body.Stms[at+1:]}, nil)
		follow()
	}
	branch, ok := stm.Exp.(*ir.If)
	if !ok {
		reduce(l.row(stm.Exp.(*ir.Fold)), rest)
		return
	}
	arm, taken, other := armWithFold(branch)
	l.b.IfElse(build.Bool(listed).Or(l.value(branch.Cond).Eq(build.Bool(taken))), func() {
		l.aroundFold(arm, listed, reduce, func() { rest(l.values(arm.Results)) })
	}, func() {
		l.statements(other, nil)
		rest(l.values(other.Results))
	})
}
