package inline

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/source"
)

// Call emits a copy of the callee's body in place of a call statement, and binds
// that statement's results. Calls within the copy stay calls.
func Call(b *ir.Builder, call *ir.Stm, callee *ir.Fun) {
	// A reshape that gave a parameter its declared sizes would be a needless second name for the argument.
	same := map[ir.Name]ir.Atom{}
	for _, stm := range instantiate(call, callee, b.Fresh) {
		if len(same) > 0 {
			stm = ir.Substitute(stm, same)
		}
		if e, ok := stm.Exp.(*ir.Reshape); ok && len(stm.Certs) == len(call.Certs) && !ir.Binds(call.Results, stm.Results[0].Name) &&
			b.Lookup(e.Array).Type.Same(stm.Results[0].Type) {
			same[stm.Results[0].Name] = ir.Var(e.Array)
			continue
		}
		b.DeclareAll(stm)
		b.Emit(stm)
	}
}

// instantiate returns the statements that do what a call does. They come after its
// certificates, and it is the last call site of their positions.
func instantiate(call *ir.Stm, callee *ir.Fun, fresh func() ir.Name) []*ir.Stm {
	subst := ir.Bindings(callee.Params, call.Exp.(*ir.Call).Args)
	positions := map[source.Pos]source.Pos{}
	m := ir.Renamer(fresh, subst)
	m.OnStm = func(original *ir.Stm) *ir.Stm {
		stm := m.InStm(original)
		if stm == original {
			stm = new(*original)
		}
		pos, seen := positions[stm.Pos]
		if !seen {
			pos = stm.Pos.CalledFrom(call.Pos)
			positions[stm.Pos] = pos
		}
		stm.Pos = pos
		// A source attribute means nothing on other statements.
		if effects.Of(stm).Has(effects.Spawns | effects.Loops | effects.Calls) {
			stm.Attrs = list.AppendNew(slices.Clip(stm.Attrs), list.Without(call.Attrs, "noinline")...)
		}
		return stm
	}
	body := m.Body(callee.Body)
	stms := slices.Clip(body.Stms)
	for _, stm := range stms {
		stm.Certs = list.AppendNew(slices.Clip(stm.Certs), call.Certs...)
	}
	for i, value := range body.Results {
		var exp ir.Exp = &ir.Identity{Value: value}
		if call.Results[i].Type.HasSizeIn(call.Results[:i]) {
			exp = &ir.Reshape{Array: value.Name}
		}
		stms = append(stms, &ir.Stm{Certs: call.Certs, Exp: exp, Results: call.Results[i : i+1 : i+1], Pos: call.Pos})
	}
	return stms
}
