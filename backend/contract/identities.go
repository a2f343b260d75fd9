package contract

import (
	"fmt"
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// A disguise yields a constant in a way that the driver sees through.
type disguise struct {
	name string
	of   func(k *kernel, c prim.Value) value
}

// literal is the only one that the specialiser sees through too.
var literal = disguise{"literal", func(_ *kernel, c prim.Value) value { return build.Const(c) }}

var disguises = []disguise{
	literal,
	{"returned", func(k *kernel, c prim.Value) value { return throughCall(k, build.Const(c)) }},
	{"converted", func(k *kernel, c prim.Value) value {
		whole := throughCall(k, build.Const(c).To(prim.I32)).To(c.Type)
		if math.Signbit(c.Float()) {
			return whole.Neg()
		}
		return whole
	}},
	{"computed", func(k *kernel, c prim.Value) value {
		magnitude := throughCall(k, build.Float(c.Type, c.Float()+1)).Sub(build.Float(c.Type, 1))
		return build.Op(prim.Copysign, c.Type, magnitude, build.Const(c))
	}},
	{"stored", func(k *kernel, c prim.Value) value {
		block := k.Private("", c.Type, i32(1))
		k.Store(block.At(i32(0)), build.Const(c))
		return block.At(i32(0)).Value()
	}},
}

func throughCall(k *kernel, v value) value {
	name, result := "identity_"+v.Type.String(), k.Declare("", v.Type, imp.NoSpace)
	if !slices.ContainsFunc(k.funs, func(fun *imp.Fun) bool { return fun.Name == name }) {
		k.define(name, func(f *kernel) { f.Set(f.result(v.Type), f.param(v.Type)) })
	}
	k.Call(name, []value{v}, []value{result})
	return result
}

// withOperand is an operator with c in one position, and the formula's argument in the others.
func (s session) withOperand(op prim.Op, position int, c prim.Value, d disguise) formula {
	f := s.operator(op, c.Type)
	f.name, f.operands = fmt.Sprintf("%s %v as operand %d of %v", d.name, c, position, op), f.operands[:1]
	f.build = func(k *kernel, args []value) value {
		operands := slices.Repeat(args, op.Arity())
		if operands[position] = build.Const(c); k != nil {
			operands[position] = d.of(k, c)
		}
		return build.Op(op, c.Type, operands...)
	}
	return f
}

func testConstantOperands(s session) {
	var formulas []formula
	for _, t := range []prim.Type{prim.I8, prim.U32, prim.I64} {
		for _, n := range []int64{0, 1, -1, 8, 7, -7, -1 << (t.Bits() - 1)} {
			for _, op := range []prim.Op{prim.Div, prim.Mod, prim.Quot, prim.Rem, prim.Shr, prim.Pow} {
				formulas = append(formulas, s.withOperand(op, 1, prim.IntValue(t, n), literal))
			}
		}
	}
	// Drivers like to simplify these, which is wrong for NaN, infinity or -0.
	for _, t := range s.types(floatTypes) {
		large := build.Float(t, map[prim.Type]float64{prim.F16: 0x1p15, prim.F32: 0x1p60, prim.F64: 0x1p60}[t])
		formulas = append(formulas,
			s.withOperand(prim.Lt, 1, prim.FloatValue(t, math.Inf(1)), literal),
			s.withOperand(prim.Ne, 1, prim.FloatValue(t, math.NaN()), literal),
			unary("x - x", t, func(x value) value { return x.Sub(x) }),
			unary("(x + large) - large", t, func(x value) value { return x.Add(large).Sub(large) }))
	}
	s.check(formulas)
}

// testFoundConstants tries the operands with which algebra has an identity that -0, NaN or
// an infinity breaks, such as x+0, 0-x and x*0.
func testFoundConstants(s session) {
	for _, t := range s.types(floatTypes) {
		var formulas []formula
		for _, d := range disguises {
			for _, op := range []prim.Op{prim.Add, prim.Sub, prim.Mul, prim.Div, prim.Min, prim.Max, prim.Mad} {
				for _, x := range []float64{0, math.Copysign(0, -1), 1} {
					for position := range op.Arity() {
						formulas = append(formulas, s.withOperand(op, position, prim.FloatValue(t, x), d))
					}
				}
			}
			if t == prim.F16 {
				break // It is computed in f32, which gets the other disguises.
			}
		}
		s.check(formulas)
	}
}
