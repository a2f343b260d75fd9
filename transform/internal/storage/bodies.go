package storage

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Any reports whether test holds for a statement anywhere in n.
func Any(n ir.Node, test func(*ir.Stm) bool) (found bool) {
	w := ir.Walker{
		OnParam: func(ir.Param) bool { return false },
		OnStm: func(stm *ir.Stm) bool {
			found = found || test(stm)
			return !found
		},
	}
	w.Node(n)
	return found
}

// EachOnHost visits the statements of a body, and of the branches and loops in it.
func EachOnHost(body *ir.Body, visit func(*ir.Stm)) {
	w := ir.Walker{OnStm: func(stm *ir.Stm) bool { visit(stm); return IsControl(stm.Exp) }}
	w.Body(body)
}

// NeededFor returns the statements of a body that some of its values depend on.
func NeededFor(body *ir.Body, values ...ir.Atom) (stms []*ir.Stm) {
	needed := map[ir.Name]bool{}
	uses := ir.Walker{OnUse: func(name ir.Name) { needed[name] = true }}
	uses.AtomList(values)
	for _, stm := range slices.Backward(body.Stms) {
		if slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return needed[p.Name] }) {
			stms = append(stms, stm)
			uses.Stm(stm)
		}
	}
	slices.Reverse(stms)
	return stms
}

// Without returns a body without the statements, at any depth, for which test
// holds. It asks about them in program order.
func Without(body *ir.Body, test func(*ir.Stm) bool) *ir.Body {
	var m ir.Mapper
	m.OnParam = func(p ir.Param) ir.Param { return p }
	m.OnBody = func(body *ir.Body) *ir.Body {
		rest := &ir.Body{Results: body.Results}
		for _, stm := range body.Stms {
			if !test(stm) {
				rest.Stms = append(rest.Stms, m.Stm(stm))
			}
		}
		return rest
	}
	return m.Body(body)
}

// WithState returns a loop like e with this state and body. A While's condition
// is at the index that moved gives for its old one.
func WithState(e ir.Exp, init []ir.Atom, state []ir.Param, body *ir.Body, moved func(int) int) ir.Exp {
	if loop, ok := e.(*ir.For); ok {
		return &ir.For{Init: init, Trips: loop.Trips, Index: loop.Index, State: state, Body: body}
	}
	return &ir.While{Init: init, Cond: moved(e.(*ir.While).Cond), State: state, Body: body}
}
