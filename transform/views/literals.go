package views

import (
	"maps"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// minPooled is the number of constant arrays from which on a branch for each is dearer than one table.
const minPooled = 8

// poolLiterals emits one table for the constant arrays of each element type that the branches of a
// body choose from. They are then views of one base, so a long match only yields an offset.
func (r *rewriter) poolLiterals(body *ir.Body) {
	chosen, seen := map[prim.Type][]*ir.Stm{}, map[*ir.Stm]bool{}
	ir.Each(body, func(stm *ir.Stm) {
		for _, arm := range ir.ArmsOf(stm.Exp) {
			for i, value := range arm.Results {
				if e, isReshape := r.defs.Exp(value.Name).(*ir.Reshape); isReshape {
					value = ir.Var(e.Array)
				}
				if def := r.defs[value.Name]; def != nil && ir.Is[*ir.ArrayConst](def) && !seen[def] && r.selects(stm.Results[i]) && !r.classes().Exclusive(value.Name) {
					elem := def.Results[0].Type.Elem
					chosen[elem], seen[def] = append(chosen[elem], def), true
				}
			}
		}
	})
	for _, elem := range slices.Sorted(maps.Keys(chosen)) {
		if len(chosen[elem]) >= minPooled {
			r.pool(elem, chosen[elem])
		}
	}
}

func (r *rewriter) pool(elem prim.Type, literals []*ir.Stm) {
	var data strings.Builder
	offsets := make([]ir.Atom, len(literals)+1)
	offsets[0] = ir.Int(0)
	for i, stm := range literals {
		data.WriteString(stm.Exp.(*ir.ArrayConst).Data)
		offsets[i+1] = ir.Int(int64(data.Len() / elem.Size()))
	}
	table := r.b.Let("literals", ir.ArrayOf(ir.Scalar(elem), offsets[len(literals)]), &ir.ArrayConst{Data: data.String()})
	for i, stm := range literals {
		p, l := stm.Results[0], layer{starts: offsets[i : i+1]}
		for _, stride := range ir.RowMajor(0, p.Type.Shape).Strides {
			l.axes = append(l.axes, axis{0, r.b.Poly(stride)})
		}
		c := viewOf(table.Name, l)
		c.certs = stm.Certs
		r.known[p.Name] = &known{c, true}
	}
}
