package operators

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// ContributeElements emits a contribution of rows as sweeps that contribute each element by itself, since
// an atomic takes only scalars. It leaves each contribution of scalars to emitScalars, and reports whether
// that held of all. It reports false too for an operator that is not elementwise, which it leaves as it is.
// The neutral elements that it makes are added to defs.
func ContributeElements(b *ir.Builder, stm *ir.Stm, defs uses.Definitions, emitScalars func(*ir.Stm, *ir.Contribute) bool) (held bool) {
	e := stm.Exp.(*ir.Contribute)
	if !slices.ContainsFunc(e.Values, func(v ir.Atom) bool { return b.TypeOf(v).IsArray() }) {
		return emitScalars(stm, e)
	}
	defer b.Under(stm.Pos, nil)()
	parts := []*ir.Contribute{e}
	var column *ir.Operator
	if e.Combine == nil { // the rows may differ in shape
		parts = nil
		for i := range e.Dests {
			parts = append(parts, &ir.Contribute{Dests: e.Dests[i : i+1], Indices: e.Indices, Values: e.Values[i : i+1]})
		}
	} else {
		for _, neutral := range b.Collect(func() { column = Column(b, e.Combine, defs) }) {
			defs.Add(neutral)
			b.Emit(neutral)
		}
		if column == nil {
			b.Emit(stm)
			return false
		}
	}
	held = true
	emit := func(part *ir.Contribute, certs []ir.Name) {
		own := &ir.Stm{Certs: certs, Exp: part, Results: []ir.Param{b.Param("", ir.Scalar(prim.Unit))}, Pos: b.Pos}
		held = ContributeElements(b, own, defs, emitScalars) && held
	}
	b.Certs = b.Receipts(func() {
		for _, part := range parts {
			row := b.TypeOf(part.Values[0])
			if !row.IsArray() {
				emit(part, stm.Certs)
				continue
			}
			axis := b.Axis(row.Shape[0])
			body := b.Body(func() []ir.Atom {
				j := axis.Index.Atom()
				emit(&ir.Contribute{Dests: part.Dests, Indices: append(slices.Clip(part.Indices), j), Values: b.RowsAt(part.Values, j), Combine: column}, nil)
				return nil
			})
			b.Emit(&ir.Stm{Certs: stm.Certs, Exp: &ir.Sweep{Axis: axis, Body: body}, Pos: b.Pos})
		}
	}, ir.Vars(e.Dests))
	b.Bind(stm.Results, &ir.Identity{Value: ir.UnitAtom()})
	return held
}
