package uses

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// NeededFor returns the statements of a body that some of its values depend on.
func NeededFor(body *ir.Body, values ...ir.Atom) (stms []*ir.Stm) {
	needed := map[ir.Name]bool{}
	w := ir.Walker{OnUse: func(name ir.Name) { needed[name] = true }}
	w.AtomList(values)
	for _, stm := range slices.Backward(body.Stms) {
		if slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return needed[p.Name] }) {
			stms = append(stms, stm)
			w.Stm(stm)
		}
	}
	slices.Reverse(stms)
	return stms
}
