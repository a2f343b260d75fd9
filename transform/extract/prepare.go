package extract

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/sequential"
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
			for _, stm := range b.Collect(func() { inlineCall(b, stm, p.funs[call.Fun]) }) {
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
	return &prepared
}

func inlineCall(b *ir.Builder, stm *ir.Stm, callee *ir.Fun) {
	args := map[ir.Name]ir.Atom{}
	for i, p := range callee.Params {
		args[p.Name] = stm.Exp.(*ir.Call).Args[i]
	}
	body := ir.Rename(callee.Body, b.Fresh, args)
	b.DeclareAll(body)
	for i, value := range sequential.Splice(b, body) {
		var e ir.Exp = &ir.Identity{Value: value}
		if stm.Results[i].Type.IsArray() {
			e = &ir.Reshape{Array: value.Name}
		}
		b.Emit(&ir.Stm{Certs: slices.Clip(stm.Certs), Exp: e, Results: stm.Results[i : i+1], Pos: stm.Pos})
	}
}
