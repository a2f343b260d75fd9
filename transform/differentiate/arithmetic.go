package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// arithmetic follows the integer arithmetic inside a body back to what is outside.
type arithmetic struct {
	emitter
	integers uses.Definitions
	values   *variance.Table
	inner    func(ir.Name) bool
	// index is that of the sweep or loop, if there is one.
	index    ir.Name
	computed map[ir.Name]ir.Atom
}

func (b emitter) arithmeticIn(integers uses.Definitions, inner func(ir.Name) bool, index ir.Name) arithmetic {
	return arithmetic{b, integers, variance.New(inner, integers), inner, index, map[ir.Name]ir.Atom{}}
}

// stride returns how much a grows with each step of the index, if that is constant and
// a needs nothing else from inside.
func (c arithmetic) stride(a ir.Atom) (int64, bool) {
	step, known := c.values.Stride(a, c.index)
	return step, known && !slices.ContainsFunc(c.values.Sources(a), func(source ir.Name) bool { return source != c.index })
}

func (c arithmetic) invariant(a ir.Atom) bool {
	stride, ok := c.stride(a)
	return ok && stride == 0
}

// atZero emits what an atom with a stride is where the index is zero.
func (c arithmetic) atZero(a ir.Atom) ir.Atom {
	switch {
	case !a.IsVar() || !c.inner(a.Name):
		return a
	case a.Name == c.index:
		return c.Zeros(c.TypeOf(a))
	case present(c.computed[a.Name]):
		return c.computed[a.Name]
	}
	def := c.integers[a.Name]
	operands := map[ir.Name]ir.Atom{}
	for _, name := range ir.Free(def.Exp) {
		operands[name] = c.atZero(ir.Var(name))
	}
	c.computed[a.Name] = c.integer(def.Results[0].Type.Elem, ir.Substitute(def.Exp, operands))
	return c.computed[a.Name]
}

// integer emits arithmetic that can be followed further.
func (c arithmetic) integer(t prim.Type, e ir.Exp) ir.Atom {
	stm := &ir.Stm{Exp: e, Results: []ir.Param{c.Param("", ir.Scalar(t))}, Pos: c.Pos}
	c.Emit(stm)
	c.integers.Add(stm)
	return stm.Results[0].Atom()
}

func (r *puller) arithmetic(index ir.Name) arithmetic { return r.arithmeticOf(r.scope, index) }

func (r *puller) arithmeticOf(s *scope, index ir.Name) arithmetic {
	c := r.arithmeticIn(r.integers, func(name ir.Name) bool { return name > s.mark }, index)
	c.computed = s.hoisted
	return c
}

// maxExpansion is how far back a size is followed.
const maxExpansion = 8

// expanded follows the sums and differences that make a size.
func expanded(integers uses.Definitions, size ir.Atom, depth int) ir.Poly {
	switch e := integers.Apply(size, prim.Add, prim.Sub, prim.Max); {
	case e == nil || depth == maxExpansion:
	case e.Op == prim.Add:
		return expanded(integers, e.Args[0], depth+1).Add(expanded(integers, e.Args[1], depth+1))
	case e.Op == prim.Sub:
		return expanded(integers, e.Args[0], depth+1).Sub(expanded(integers, e.Args[1], depth+1))
	case e.Args[1].Is(0):
		return expanded(integers, e.Args[0], depth+1)
	}
	return ir.PolyOf(size)
}
