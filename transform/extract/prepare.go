package extract

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/simplify"
)

// prepare inlines the calls under a parallel construct that no thread could make.
func (p *program) prepare(fun *ir.Fun) *ir.Fun {
	b := ir.BuilderFor(fun, p.globals)
	depth, inlined := 0, false
	var m ir.Mapper
	var emit func(stm *ir.Stm)
	emit = func(stm *ir.Stm) {
		if call, ok := stm.Exp.(*ir.Call); ok && depth > 0 && !p.onDevice[call.Fun] && !p.graph.Node(call.Fun).Recursive {
			inlined = true
			for _, stm := range b.Collect(func() { inline.Call(b, stm, p.funs[call.Fun]) }) {
				emit(stm)
			}
			return
		}
		if isSOAC(stm) {
			depth++
			defer func() { depth-- }()
		}
		b.Emit(m.Stm(stm))
	}
	m.OnBody = func(body *ir.Body) *ir.Body {
		return b.Body(func() []ir.Atom {
			for _, stm := range body.Stms {
				emit(stm)
			}
			return body.Results
		})
	}
	prepared := *fun
	prepared.Body = m.Body(fun.Body)
	if prepared.Names = b.Names(); !inlined {
		return fun
	}
	return simplify.Fun(&prepared, p.funs, p.globals)
}
