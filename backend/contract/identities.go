package contract

import (
	"fmt"
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// disguises yield a constant in ways that a driver sees through. The specialiser sees only the first.
var disguises = []struct {
	name string
	of   func(k *kernel, c prim.Value) value
}{
	{"literal", literal},
	{"returned", func(k *kernel, c prim.Value) value { return throughCall(k, build.Const(c)) }},
	{"converted", func(k *kernel, c prim.Value) value {
		whole := throughCall(k, build.Const(prim.Convert(prim.I32, c))).To(c.Type)
		if c.Float() == 0 && math.Signbit(c.Float()) {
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

func literal(_ *kernel, c prim.Value) value { return build.Const(c) }

func testConstantOperands(s session) {
	var formulas []formula
	for _, t := range []prim.Type{prim.I8, prim.U32, prim.I64} {
		for _, n := range []int64{0, 1, -1, 8, 7, -7, -1 << (t.Bits() - 1)} {
			for _, op := range []prim.Op{prim.Div, prim.Mod, prim.Quot, prim.Rem, prim.Shr, prim.Pow} {
				formulas = append(formulas, withOperand(op, 1, prim.IntValue(t, n), literal))
			}
		}
	}
	// Drivers like to simplify these, which is wrong for NaN, infinity or -0.
	for _, t := range s.types(floatTypes) {
		large := prim.FloatValue(t, 0x1p15)
		if t != prim.F16 {
			large = prim.FloatValue(t, 0x1p60)
		}
		formulas = append(formulas,
			withOperand(prim.Lt, 1, prim.FloatValue(t, math.Inf(1)), literal), withOperand(prim.Ne, 1, prim.FloatValue(t, math.NaN()), literal),
			formula{
				name: "x - x", operands: []prim.Type{t},
				build: func(args []value) value { return args[0].Sub(args[0]) },
				want:  func(args []prim.Value) prim.Value { return prim.Eval(prim.Sub, t, args[0], args[0]) },
			}, formula{
				name: "(x + large) - large", operands: []prim.Type{t},
				build: func(args []value) value { return args[0].Add(build.Const(large)).Sub(build.Const(large)) },
				want: func(args []prim.Value) prim.Value {
					return prim.Eval(prim.Sub, t, prim.Eval(prim.Add, t, args[0], large), large)
				},
			})
	}
	s.check(formulas)
}

// testFoundConstants tries the operands with which algebra has an identity that -0, NaN or
// an infinity breaks, such as x+0, 0-x and x*0.
func testFoundConstants(s session) {
	for _, t := range s.types(floatTypes) {
		var formulas []formula
		for _, disguise := range disguises {
			if t == prim.F16 && disguise.name != "literal" {
				continue // it is computed in f32
			}
			for _, op := range []prim.Op{prim.Add, prim.Sub, prim.Mul, prim.Div, prim.Min, prim.Max, prim.Mad} {
				for _, x := range []float64{0, math.Copysign(0, -1), 1} {
					for position := range op.Arity() {
						f := withOperand(op, position, prim.FloatValue(t, x), disguise.of)
						f.name = disguise.name + " " + f.name
						f.close = s.tolerance(op)
						formulas = append(formulas, f)
					}
				}
			}
		}
		s.check(formulas)
	}
}

// withOperand is an operator with c in one position, and the formula's argument in the others.
func withOperand(op prim.Op, position int, c prim.Value, disguise func(*kernel, prim.Value) value) formula {
	f := formula{
		name:     fmt.Sprintf("%v as operand %d of %v", c, position, op),
		operands: []prim.Type{c.Type},
		write: func(k *kernel, args []value) value {
			operands := slices.Repeat(args, op.Arity())
			operands[position] = disguise(k, c)
			return build.Op(op, c.Type, operands...)
		},
	}
	f.want = func(args []prim.Value) prim.Value {
		operands := slices.Repeat(args, op.Arity())
		operands[position] = c
		result := prim.Eval(op, c.Type, operands...)
		if op == prim.Mad && result != prim.Eval(prim.Fma, c.Type, operands...) {
			return prim.Value{}
		}
		return result
	}
	return f
}
