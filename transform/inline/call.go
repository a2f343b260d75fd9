package inline

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/source"
)

// Call emits a copy of the callee's body in place of a call statement, and binds
// that statement's results. Calls within the copy stay calls.
func Call(b *ir.Builder, call *ir.Stm, callee *ir.Fun) {
	for _, stm := range instantiate(call, callee, b.Fresh) {
		b.DeclareAll(stm)
		b.Emit(stm)
	}
}

// instantiate returns the statements that do what a call does. They come after its
// certificates, and it is the last call site of their positions.
func instantiate(call *ir.Stm, callee *ir.Fun, fresh func() ir.Name) []*ir.Stm {
	subst := map[ir.Name]ir.Atom{}
	for i, arg := range call.Exp.(*ir.Call).Args {
		subst[callee.Params[i].Name] = arg
	}
	positions := map[source.Pos]source.Pos{}
	m := ir.Substituter(subst)
	m.OnDef = ir.Renamer(fresh, subst).OnDef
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
		if takesAttrs(stm.Exp) {
			stm.Attrs = union(stm.Attrs, call.Attrs, "noinline")
		}
		return stm
	}
	body := m.Body(callee.Body)
	stms := slices.Clip(body.Stms)
	for _, stm := range stms {
		stm.Certs = union(stm.Certs, call.Certs, 0)
	}
	for i, value := range body.Results {
		var exp ir.Exp = &ir.Identity{Value: value}
		if namesAny(call.Results[i].Type, call.Results[:i]) {
			exp = &ir.Reshape{Array: value.Name}
		}
		stms = append(stms, &ir.Stm{Certs: call.Certs, Exp: exp, Results: call.Results[i : i+1 : i+1], Pos: call.Pos})
	}
	return stms
}

// takesAttrs reports whether a source attribute could mean anything on exp.
func takesAttrs(exp ir.Exp) bool {
	switch exp.(type) {
	case *ir.Sweep, *ir.Scatter, *ir.For, *ir.While, *ir.Call:
		return true
	default:
		return false
	}
}

// union returns own and what is new in more, with one exception.
func union[T comparable](own, more []T, except T) []T {
	for _, x := range more {
		if x != except && !slices.Contains(own, x) {
			own = append(slices.Clip(own), x)
		}
	}
	return own
}

func namesAny(t ir.Type, params []ir.Param) bool {
	return t.IsArray() && slices.ContainsFunc(params, func(p ir.Param) bool { return slices.Contains(t.Shape, p.Atom()) })
}
