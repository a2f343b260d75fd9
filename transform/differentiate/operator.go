package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

// pruned returns the part of a body that computes some values. It also drops the
// unneeded results of the sweeps in it, so that what it still names is really used.
func pruned(body *ir.Body, results []ir.Atom) *ir.Body {
	return uses.Prune(body, results, prunedSweep)
}

func prunedSweep(stm *ir.Stm, used uses.Counts) *ir.Stm {
	e, ok := stm.Exp.(*ir.Sweep)
	if !ok {
		return stm
	}
	keep := list.Map(stm.Results, used.Has)
	for _, c := range foldsOf(e) {
		wanted := slices.Contains(ir.Permuted(keep, c.positions), true)
		for _, i := range c.positions {
			keep[i] = wanted
		}
	}
	stm = stm.Keeping(keep)
	e = stm.Exp.(*ir.Sweep)
	e.Body = pruned(e.Body, e.Body.Results)
	return stm
}

// component is an operator that works on the values at some positions, without the rest.
// If it is a part of another, it shares its binders with the whole.
type component struct {
	op        *ir.Operator
	positions []int
}

// foldsOf returns the scans and then the reductions of a sweep.
func foldsOf(e *ir.Sweep) []component {
	rest := ir.InOrder(e.Folded())
	return list.Map(slices.Concat(e.Scans, e.Reduces), func(op *ir.Operator) component {
		c := component{op, rest[:len(op.Left)]}
		rest = rest[len(op.Left):]
		return c
	})
}

func (c component) isScanOf(e *ir.Sweep) bool { return c.positions[0] < ir.OperandCount(e.Scans) }

// componentsOf finds the parts of an operator such as (+, max).
func componentsOf(op *ir.Operator) (parts []component) {
	group := ir.InOrder(len(op.Left))
	if len(group) == 1 {
		return []component{{op, group}}
	}
	position := map[ir.Name]int{}
	for i := range op.Left {
		position[op.Left[i].Name], position[op.Right[i].Name] = i, i
	}
	for i := range op.Left {
		for _, name := range ir.Free(pruned(op.Body, op.Body.Results[i:i+1])) {
			if j, ok := position[name]; ok && group[j] != group[i] {
				from := group[j]
				for _, k := range list.Positions(group, func(g int) bool { return g == from }) {
					group[k] = group[i]
				}
			}
		}
	}
	for i, g := range group {
		if members := list.Positions(group, func(h int) bool { return h == g }); members[0] == i {
			parts = append(parts, component{&ir.Operator{
				Neutral: ir.Permuted(op.Neutral, members), Commutative: op.Commutative,
				Left: ir.Permuted(op.Left, members), Right: ir.Permuted(op.Right, members),
				Body: pruned(op.Body, ir.Permuted(op.Body.Results, members)),
			}, members})
		}
	}
	return parts
}

// primitiveOf returns the scalar operator that op is, or zero.
func primitiveOf(op *ir.Operator) prim.Op {
	if op == nil || len(op.Left) != 1 {
		return 0
	}
	switch primitives := op.Primitives(); {
	case primitives == nil:
		return 0
	case primitives[0] == prim.Or && op.Left[0].Type.Elem == prim.Bool:
		return prim.Add // as in emitter.add
	default:
		return primitives[0]
	}
}

// elementOp is primitiveOf for the elements of arrays of any rank.
func (b emitter) elementOp(op *ir.Operator) prim.Op {
	if column := operators.OnColumns(b.Builder, op); column != nil {
		return b.elementOp(column)
	}
	return primitiveOf(op)
}

// isSum reports whether an operator only adds corresponding elements.
func (b emitter) isSum(op *ir.Operator) bool {
	return op != nil && !slices.ContainsFunc(componentsOf(op), func(c component) bool { return b.elementOp(c.op) != prim.Add })
}

func isExtreme(op prim.Op) bool { return op == prim.Min || op == prim.Max }

// operandArrays returns the arrays whose rows a body yields, if it does nothing else.
// They may be longer than the axis.
func operandArrays(axis ir.Axis, body *ir.Body) []ir.Atom {
	sources := map[ir.Name]ir.Atom{}
	for _, stm := range body.Stms {
		e, ok := stm.Exp.(*ir.Index)
		if !ok || len(stm.Certs) > 0 || !ir.IsPoint(e.Slice, []ir.Atom{axis.Index.Atom()}) || present(sources[e.Array]) {
			return nil
		}
		sources[stm.Results[0].Name] = ir.Var(e.Array)
	}
	arrays := list.Map(body.Results, func(a ir.Atom) ir.Atom { return sources[a.Name] })
	if slices.Contains(arrays, none) {
		return nil
	}
	return arrays
}
