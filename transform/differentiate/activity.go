package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// activity knows the names whose values vary with the arguments of a derivative. No
// code is made for the others.
type activity struct {
	set map[ir.Name]bool
	// indicesVary makes the index of a sweep, and an iota, vary with the size.
	indicesVary bool
	// integers has the definitions of integer scalars that are plain arithmetic.
	integers uses.Definitions
}

func newActivity(indicesVary bool) *activity {
	return &activity{set: map[ir.Name]bool{}, indicesVary: indicesVary, integers: uses.Definitions{}}
}

func (a *activity) has(x ir.Atom) bool       { return a.set[x.Name] }
func (a *activity) hasParam(p ir.Param) bool { return a.set[p.Name] }
func (a *activity) hasAny(xs []ir.Atom) bool { return slices.ContainsFunc(xs, a.has) }

// positions lists those of the active params.
func (a *activity) positions(params []ir.Param) []int { return list.Positions(params, a.hasParam) }

// matters reports whether a statement has an active result or effect.
func (a *activity) matters(stm *ir.Stm) bool {
	return slices.ContainsFunc(stm.Results, a.hasParam) ||
		slices.ContainsFunc(stm.Results, isUnit) && ir.ContributesTo(stm, func(open ir.Name) bool { return a.set[open] })
}

// mark makes p active if the condition holds.
func (a *activity) mark(p ir.Param, condition bool) {
	if condition && p.Type.Elem != prim.Unit {
		a.set[p.Name] = true
	}
}

func (a *activity) flow(to []ir.Param, from []ir.Atom) {
	for i, p := range to {
		a.mark(p, a.has(from[i]))
	}
}

func (a *activity) markBody(body *ir.Body) {
	for _, stm := range body.Stms {
		a.markStatement(stm)
	}
}

// cycle settles a body whose results come back as each of its lists of parameters.
func (a *activity) cycle(body *ir.Body, params ...[]ir.Param) {
	for again := true; again; {
		a.markBody(body)
		before := len(a.set)
		for _, list := range params {
			a.flow(list, body.Results)
		}
		again = len(a.set) > before
	}
}

func (a *activity) markOperator(op *ir.Operator, operands ...[]ir.Atom) {
	for _, list := range append(operands, op.Neutral) {
		a.flow(op.Left, list)
		a.flow(op.Right, list)
	}
	a.cycle(op.Body, op.Left, op.Right)
}

// write returns, for each destination, a value that is active if it will be.
func (a *activity) write(dests []ir.Name, op *ir.Operator, values []ir.Atom) []ir.Atom {
	if op != nil {
		a.markOperator(op, ir.Vars(dests), values)
		return ir.Atoms(op.Left)
	}
	written := slices.Clone(values)
	for i, dest := range dests {
		if a.set[dest] {
			written[i] = ir.Var(dest)
		}
	}
	return written
}

func (a *activity) markStatement(stm *ir.Stm) {
	results := stm.Results
	if (ir.Is[*ir.Apply](stm) || ir.Is[*ir.Convert](stm)) && results[0].Type.Elem.IsInt() {
		a.integers.Add(stm)
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Apply:
		for i, arg := range e.Args {
			a.mark(results[0], a.has(arg) && varies(e, i))
		}
	case *ir.Iota:
		a.mark(results[0], a.hasAny(dataOf(e)) || a.indicesVary && a.has(results[0].Type.Shape[0]))
	case *ir.Call:
		for _, p := range results {
			a.mark(p, a.hasAny(e.Args) && !isSizeIn(p, results))
		}
	case *ir.If:
		for _, arm := range []*ir.Body{e.Then, e.Else} {
			a.markBody(arm)
			a.flow(results, arm.Results)
		}
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		a.flow(state, init)
		a.cycle(body, state)
		a.flow(results, ir.Atoms(state))
	case *ir.Sweep:
		a.mark(e.Axis.Index, a.indicesVary && a.has(e.Axis.Size))
		a.markBody(e.Body)
		for _, c := range foldsOf(e) {
			a.markOperator(c.op, ir.Permuted(e.Body.Results, c.positions))
			a.flow(ir.Permuted(results, c.positions), ir.Atoms(c.op.Left))
		}
		a.flow(results[e.Folded():], e.Body.Results[e.Folded():])
	case *ir.Scatter:
		a.markBody(e.Body)
		for _, w := range writesOf(stm, e, e.Body.Results) {
			a.flow(w.results, a.write(w.Dests, w.Combine, w.values))
		}
	case *ir.Contribute:
		for i, written := range a.write(e.Dests, e.Combine, e.Values) {
			if a.has(written) {
				a.set[e.Dests[i]] = true
			}
		}
	default:
		a.mark(results[0], a.hasAny(dataOf(e)))
	}
}

// withData returns an expression that only moves data, with that data changed. Its
// indices and sizes stay. The derivative of such an expression is itself, on derivatives.
func withData(exp ir.Exp, change func(ir.Atom) ir.Atom) ir.Exp {
	array := func(name ir.Name) ir.Name { return change(ir.Var(name)).Name }
	switch e := exp.(type) {
	case *ir.Update:
		return &ir.Update{Array: array(e.Array), Slice: e.Slice, Value: change(e.Value)}
	case *ir.FlatUpdate:
		return &ir.FlatUpdate{Array: array(e.Array), Offset: e.Offset, Strides: e.Strides, Value: array(e.Value)}
	case *ir.Index:
		return &ir.Index{Array: array(e.Array), Slice: e.Slice}
	case *ir.FlatIndex:
		return &ir.FlatIndex{Array: array(e.Array), Offset: e.Offset, Strides: e.Strides}
	case *ir.Identity, *ir.Opaque, *ir.Trace, *ir.Convert, *ir.Bitcast, *ir.Rearrange, *ir.Reshape, *ir.Manifest,
		*ir.Replicate, *ir.Iota, *ir.ArrayLit, *ir.Concat, *ir.OpenAcc, *ir.CloseAcc:
		m := ir.Mapper{OnAtom: change, OnUse: array}
		return m.Exp(e)
	case *ir.Apply, *ir.Assert, *ir.Tunable, *ir.ArrayConst, *ir.Scratch, *ir.Contribute, *ir.Receipt, *ir.If, *ir.For, *ir.While,
		*ir.Call, *ir.Derivative, *ir.CustomAdjoint, *ir.Sweep, *ir.Scatter, *ir.Fold, *ir.SegMap, *ir.SegScatter, *ir.SegReduce,
		*ir.SegScan, *ir.SegHist, *ir.OneThread, *ir.OneGroup, *ir.Threshold, *ir.Capacity, *ir.Coalesces, *ir.Limit, *ir.SharedNeed, *ir.Alloc,
		*ir.Obtainable, *ir.LayoutOf, *ir.Arena, *ir.Carve:
	}
	return exp
}

// dataOf returns the operands that withData changes.
func dataOf(e ir.Exp) (data []ir.Atom) {
	withData(e, func(a ir.Atom) ir.Atom { data = append(data, a); return a })
	return data
}

// write is a target of a scatter, with its share of the operands and results.
type write struct {
	ir.Target
	indices, values []ir.Atom
	results         []ir.Param
}

// writesOf divides operands, which correspond to the results of the scatter's body.
func writesOf(stm *ir.Stm, e *ir.Scatter, operands []ir.Atom) []write {
	results := stm.Results
	return list.Map(e.Targets, func(target ir.Target) write {
		n := len(target.Dests)
		w := write{target, operands[:target.Rank:target.Rank], operands[target.Rank:][:n:n], results[:n:n]}
		operands, results = operands[target.Rank+n:], results[n:]
		return w
	})
}
