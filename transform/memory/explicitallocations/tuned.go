package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A thread's array whose sizes are constants and tuning parameters is private if
// it is small, which is known only at run time. So its kernel has two versions,
// which write the same results.

// tunedNames returns the variables of host code that are tuning parameters.
func tunedNames(host *ir.Body) map[ir.Name]bool {
	tuned := map[ir.Name]bool{}
	for _, stm := range ir.FindOnHost(host, ir.Is[*ir.Tunable]) {
		tuned[stm.Results[0].Name] = true
	}
	return tuned
}

// tunedGlobals returns the globals that are tuning parameters.
func tunedGlobals(prog *ir.Program) map[ir.Name]bool {
	globals, funs := map[ir.Name]bool{}, prog.FunsByName()
	for _, constant := range prog.Constants {
		body := funs[constant.Fun].Body
		tuned := tunedNames(body)
		for i, result := range body.Results {
			if tuned[result.Name] {
				globals[constant.Globals[i].Name] = true
			}
		}
	}
	return globals
}

// tunedArrays returns the types of such arrays in a kernel.
func (a *allocator) tunedArrays(kernel ir.Exp) (types []ir.Type) {
	if len(a.tuned) == 0 || ir.IsGroupKernel(kernel) {
		return nil
	}
	untuned := func(size ir.Atom) bool { return size.IsVar() && !a.tuned[size.Name] }
	ir.Each(kernel, func(stm *ir.Stm) {
		for _, p := range stm.Results {
			if t := p.Type; (effects.MayAllocate(a.b, stm) || ir.IsControl(stm.Exp)) && t.Elem != prim.Unit &&
				slices.ContainsFunc(t.Shape, ir.Atom.IsVar) && !slices.ContainsFunc(t.Shape, untuned) && !slices.ContainsFunc(types, t.Same) {
				types = append(types, t)
			}
		}
	})
	return types
}

// launch emits a kernel of the host, or its two versions.
func (a *allocator) launch(stm *ir.Stm) {
	results, types := stm.Results, a.tunedArrays(stm.Exp)
	if len(types) == 0 {
		a.emit(stm, a.inKernel(stm.Exp, nil), results...)
		return
	}
	small := ir.Bool(true)
	for _, t := range types {
		room := ir.Int(cost.PrivateRoom(t.Elem))
		for _, size := range t.Shape { // so that the product cannot overflow
			small = a.b.Apply(prim.And, small, a.b.Apply(prim.Le, size, room))
		}
		small = a.b.Apply(prim.And, small, a.b.Apply(prim.Le, a.b.Poly(ir.Product(t.Shape...)), room))
	}
	version := func(private []ir.Type) *ir.Body {
		return a.b.Body(func() []ir.Atom {
			own := ir.Copied(a.b, &ir.Stm{Exp: stm.Exp, Results: results})
			a.emit(stm, a.inKernel(own.Exp, private), own.Results...)
			return ir.Atoms(own.Results)
		})
	}
	a.emit(stm, &ir.If{Cond: small, Then: version(types), Else: version(nil)}, results...)
}
