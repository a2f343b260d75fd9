package differentiate

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// arithmetic follows the integer arithmetic inside a body back to what is outside.
type arithmetic struct {
	emitter
	integers map[ir.Name]*ir.Stm
	inner    func(ir.Name) bool
	// index is that of the sweep or loop, if there is one.
	index    ir.Name
	computed map[ir.Name]ir.Atom
}

const maxArithmeticDepth = 8

// slope returns how much a grows with each step of the index, if that is constant and
// a needs nothing else from inside.
func (c arithmetic) slope(a ir.Atom, depth int) (int64, bool) {
	if !a.IsVar() || !c.inner(a.Name) {
		return 0, true
	} else if a.Name == c.index {
		return 1, true
	}
	def := c.integers[a.Name]
	if def == nil || depth == maxArithmeticDepth {
		return 0, false
	}
	e, ok := def.Exp.(*ir.Apply)
	if !ok {
		from := def.Exp.(*ir.Convert).Value
		slope, ok := c.slope(from, depth+1)
		return slope, ok && (slope == 0 || from.Name == c.index && def.Results[0].Type.Elem == prim.I64)
	}
	var slopes [3]int64
	for i, arg := range e.Args {
		if slopes[i], ok = c.slope(arg, depth+1); !ok {
			return 0, false
		}
	}
	factor, isConstant := e.Args[len(e.Args)-1].Int()
	switch {
	case slopes == [3]int64{}:
		return 0, true
	case e.Type != prim.I64:
		return 0, false
	case e.Op == prim.Add:
		return slopes[0] + slopes[1], true
	case e.Op == prim.Sub:
		return slopes[0] - slopes[1], true
	default:
		return slopes[0] * factor, e.Op == prim.Mul && isConstant
	}
}

func (c arithmetic) invariant(a ir.Atom) bool {
	slope, ok := c.slope(a, 0)
	return ok && slope == 0
}

// atZero emits what an atom with a slope is where the index is zero.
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
	if e, ok := def.Exp.(*ir.Convert); ok && e.Value.Name == c.index && c.index != 0 {
		return c.Zeros(def.Results[0].Type)
	}
	c.computed[a.Name] = c.integer(def.Results[0].Type.Elem, ir.Substitute(def.Exp, operands))
	return c.computed[a.Name]
}

// integer emits arithmetic that can be followed further.
func (c arithmetic) integer(t prim.Type, e ir.Exp) ir.Atom {
	stm := &ir.Stm{Exp: e, Results: []ir.Param{c.Param("", ir.Scalar(t))}, Pos: c.Pos}
	c.Emit(stm)
	c.integers[stm.Results[0].Name] = stm
	return stm.Results[0].Atom()
}

func (r *puller) arithmetic(index ir.Name) arithmetic {
	mark := r.scope.mark
	return arithmetic{r.emitter, r.integers, func(name ir.Name) bool { return name > mark }, index, r.scope.hoisted}
}
