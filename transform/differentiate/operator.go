package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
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
	var kept []int
	next := 0
	keep := func(n int) bool {
		wanted := slices.ContainsFunc(stm.Results[next:next+n], used.Has)
		for i := 0; wanted && i < n; i++ {
			kept = append(kept, next+i)
		}
		next += n
		return wanted
	}
	keepOperators := func(ops []*ir.Operator) []*ir.Operator {
		return picked(ops, where(ops, func(op *ir.Operator) bool { return keep(len(op.Left)) }))
	}
	out := &ir.Sweep{Scans: keepOperators(e.Scans), Reduces: keepOperators(e.Reduces), Axis: e.Axis}
	for next < len(stm.Results) {
		keep(1)
	}
	out.Body = pruned(e.Body, picked(e.Body.Results, kept))
	return stm.Binding(picked(stm.Results, kept), out)
}

// component is a part of an operator that works without the rest. It shares its
// binders with the whole.
type component struct {
	op        *ir.Operator
	positions []int
}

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
				for _, k := range where(group, func(g int) bool { return g == from }) {
					group[k] = group[i]
				}
			}
		}
	}
	for i, g := range group {
		if members := where(group, func(h int) bool { return h == g }); members[0] == i {
			parts = append(parts, component{&ir.Operator{
				Neutral: picked(op.Neutral, members), Commutative: op.Commutative,
				Left: picked(op.Left, members), Right: picked(op.Right, members),
				Body: pruned(op.Body, picked(op.Body.Results, members)),
			}, members})
		}
	}
	return parts
}

// onColumns returns what an operator such as map2 (+) does to one element of its
// operands, or nil if it is not like that. The result has no neutral element yet.
func (b emitter) onColumns(op *ir.Operator) *ir.Operator {
	var column *ir.Operator
	b.Collect(func() { column = operators.Column(b.Builder, op, func(ir.Name) (ir.Atom, bool) { return none, true }) })
	if column != nil {
		clear(column.Neutral)
	}
	return column
}

// withNeutral copies an operator, and gives it a neutral element.
func (b emitter) withNeutral(op *ir.Operator, neutral []ir.Atom) *ir.Operator {
	out := *ir.Copied(b.Builder, op)
	out.Neutral = neutral
	return &out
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
	if column := b.onColumns(op); column != nil {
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
	arrays := mapped(body.Results, func(a ir.Atom) ir.Atom { return sources[a.Name] })
	if slices.Contains(arrays, none) {
		return nil
	}
	return arrays
}
