package explicitallocations

import (
	"math"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/internal/operators"
)

// elementCount returns the product of sizes. Constants whose product overflows give
// one that no memory holds, and a negative count is of an array whose check has failed.
func elementCount(shape []ir.Atom) ir.Poly {
	constant := 1.0
	for _, size := range shape {
		if n, ok := size.Int(); ok {
			constant *= float64(max(n, 0))
		}
	}
	if constant >= 1<<63 {
		variables := list.Filter(shape, ir.Atom.IsVar)
		return ir.Product(append(variables, ir.Int(math.MaxInt64))...)
	}
	count := ir.Product(shape...)
	if n, ok := count.Int(); ok && n < 0 {
		return ir.Poly{}
	}
	return count
}

// checkedConcat returns a concatenation with its check as a certificate.
func (a *allocator) checkedConcat(stm *ir.Stm) *ir.Stm {
	var certs []ir.Name
	if a.kernel != nil {
		certs = a.kernel.checked[stm.Results[0].Name]
	}
	if certs == nil {
		certs = a.checkTotal(stm)
	}
	return stm.After(certs)
}

// checkConcats emits the checks for those that every point of a kernel makes, whose sizes the
// host knows. One under a branch or loop is checked where it stands.
func (a *allocator) checkConcats(kernel ir.Exp) {
	ir.EachOutermost(kernel, func(stm *ir.Stm) {
		if _, ok := stm.Exp.(*ir.Concat); ok {
			a.kernel.checked[stm.Results[0].Name] = a.checkTotal(stm)
		}
	})
}

// checkTotal skips the sizes of the function's own arguments, which exist and so are not absurd.
func (a *allocator) checkTotal(stm *ir.Stm) []ir.Name {
	return operators.CheckConcat(a.b, stm, func(size ir.Atom) bool {
		return a.kernel != nil && a.kernel.inside[size.Name] || size.IsVar() && a.given.IsNatural(size)
	})
}
