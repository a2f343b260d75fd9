package globals

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Literals returns the statement that makes each global which is an array of known constants.
func Literals(prog *ir.Program) map[ir.Name]*ir.Stm {
	if len(prog.Constants) == 0 {
		return nil
	}
	literals, funs := map[ir.Name]*ir.Stm{}, prog.FunsByName()
	for _, c := range prog.Constants {
		body := funs[c.Fun].Body
		for _, stm := range body.Stms {
			if at := slices.Index(body.Results, stm.Results[0].Atom()); at >= 0 && ir.Is[*ir.ArrayConst](stm) && len(stm.Certs) == 0 {
				literals[c.Globals[at].Name] = stm
			}
		}
	}
	return literals
}
