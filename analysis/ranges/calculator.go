package ranges

import (
	"math"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Calculator emits the host's arithmetic on f64s, which no product of sizes overflows. It
// folds constants and shares what is repeated.
type Calculator struct {
	b    *ir.Builder
	done map[calculation]ir.Atom
}

// calculation is an operator and its operands, or a conversion if it has no operator.
type calculation struct {
	op   prim.Op
	x, y ir.Atom
}

// Unknown stands for a number that nothing bounds.
var Unknown ir.Atom

// Number returns an f64 constant.
func Number(x float64) ir.Atom {
	return ir.Const(prim.Value{Bits: math.Float64bits(x), Type: prim.F64})
}

func (c Calculator) once(key calculation, emit func() ir.Atom) ir.Atom {
	if c.done[key] == Unknown {
		c.done[key] = emit()
	}
	return c.done[key]
}

func (c Calculator) of(integer ir.Atom) ir.Atom {
	if !integer.IsVar() {
		return ir.Const(prim.Convert(prim.F64, integer.Const))
	}
	return c.once(calculation{x: integer}, func() ir.Atom { return c.b.Convert(prim.F64, integer) })
}

// Apply is Unknown if an operand is.
func (c Calculator) Apply(op prim.Op, x, y ir.Atom) ir.Atom {
	switch {
	case x == Unknown || y == Unknown:
		return Unknown
	case !x.IsVar() && !y.IsVar():
		return ir.Const(prim.Eval(op, prim.F64, x.Const, y.Const))
	case op == prim.Mul && x == Number(1), op == prim.Add && x == Number(0):
		return y
	case op == prim.Mul && y == Number(1), op == prim.Add && y == Number(0), (op == prim.Min || op == prim.Max) && x == y:
		return x
	}
	return c.once(calculation{op, x, y}, func() ir.Atom { return c.b.Apply(op, x, y) })
}

// either is Apply, but makes do with one operand if the other is unknown.
func (c Calculator) either(op prim.Op, x, y ir.Atom) ir.Atom {
	switch {
	case x == Unknown:
		return y
	case y == Unknown:
		return x
	}
	return c.Apply(op, x, y)
}
