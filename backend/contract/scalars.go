package contract

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

var (
	integerTypes = []prim.Type{prim.I8, prim.I16, prim.I32, prim.I64, prim.U8, prim.U16, prim.U32, prim.U64}
	floatTypes   = []prim.Type{prim.F16, prim.F32, prim.F64}
	allTypes     = slices.Concat([]prim.Type{prim.Bool}, integerTypes, floatTypes)
)

// types leaves out f64 on a device without it.
func (s session) types(types []prim.Type) []prim.Type {
	return slices.DeleteFunc(slices.Clone(types), func(t prim.Type) bool {
		return t == prim.F64 && !s.device.Info().Features.Float64 || s.only != nil && !slices.Contains(s.only, t)
	})
}

func operator(op prim.Op, t prim.Type) formula {
	f := formula{
		name:  op.String() + "." + t.String(),
		build: func(args []value) value { return build.Op(op, t, args...) },
		want:  func(args []prim.Value) prim.Value { return prim.Eval(op, t, args...) },
	}
	for i := range op.Arity() {
		f.operands = append(f.operands, op.Operand(t, i))
	}
	return f
}

func testIntegerOperators(s session) {
	var formulas []formula
	for _, t := range s.types(append([]prim.Type{prim.Bool}, integerTypes...)) {
		for _, op := range prim.Ops() {
			if op.Accepts(t) {
				formulas = append(formulas, operator(op, t))
			}
		}
	}
	s.check(formulas)
}

// approximate reports whether the contract lets a float operator be a little off.
func approximate(op prim.Op) bool { return op == prim.Pow || prim.Rsqrt <= op && op <= prim.Erfc }

// tolerance is the close of an operator that is not approximate.
func (s session) tolerance(op prim.Op) func(got, want prim.Value) bool {
	switch {
	case op == prim.Min || op == prim.Max:
		return within(0) // Either zero will do.
	case (op == prim.Div || op == prim.Sqrt) && !s.device.Info().CPU:
		return within(3)
	default:
		return nil
	}
}

func testFloatOperators(s session) {
	var formulas []formula
	for _, t := range s.types(floatTypes) {
		for _, op := range prim.Ops() {
			// Mad has two right answers, and the tiled products of the test programs check it.
			if !op.Accepts(t) || approximate(op) || op == prim.Mad {
				continue
			}
			f := operator(op, t)
			f.close = s.tolerance(op)
			formulas = append(formulas, f)
		}
	}
	s.check(formulas)
}

// testFloatFunctions checks that each function is the right one, on its special
// cases too. The reference, Go's package math, is itself hundreds of ulp off on
// some f64 arguments, so the scalar library's own tests measure its accuracy.
func testFloatFunctions(s session) {
	for _, t := range s.types(floatTypes) {
		near := within(map[prim.Type]uint64{prim.F16: 1, prim.F32: 16, prim.F64: 1 << 12}[t])
		var formulas []formula
		for _, op := range prim.Ops() {
			if !approximate(op) {
				continue
			}
			f := operator(op, t)
			f.close = near
			if op == prim.Lgamma {
				// Near its zeros only the absolute error is small.
				one := prim.FloatValue(t, 1)
				f.close = func(got, want prim.Value) bool {
					return near(got, want) || near(prim.Eval(prim.Add, t, prim.FloatValue(t, got.Float()-want.Float()), one), one)
				}
			}
			formulas = append(formulas, f)
		}
		s.check(formulas)
	}
}

func conversion(from, to prim.Type) formula {
	return formula{
		name:     fmt.Sprintf("%v from %v", to, from),
		operands: []prim.Type{from},
		build:    func(args []value) value { return args[0].To(to) },
		want:     func(args []prim.Value) prim.Value { return prim.Convert(to, args[0]) },
	}
}

func bitcast(from, to prim.Type) formula {
	return formula{
		name:     fmt.Sprintf("%v from the bits of %v", to, from),
		operands: []prim.Type{from},
		build:    func(args []value) value { return args[0].Bitcast(to) },
		want:     func(args []prim.Value) prim.Value { return prim.Bitcast(to, args[0]) },
	}
}

func testConversions(s session) {
	var formulas []formula
	types := s.types(allTypes)
	for _, from := range types {
		for _, to := range types {
			formulas = append(formulas, conversion(from, to))
			if from.Size() == to.Size() && from != prim.Bool && to != prim.Bool {
				formulas = append(formulas, bitcast(from, to))
			}
		}
	}
	if slices.Contains(types, prim.F64) {
		formulas = append(formulas, formula{
			name: "f64 through f32", operands: []prim.Type{prim.F64},
			build: func(args []value) value { return args[0].To(prim.F32).To(prim.F64) },
			want: func(args []prim.Value) prim.Value {
				if single := prim.Convert(prim.F32, args[0]); !isDenormal(single) {
					return prim.Convert(prim.F64, single)
				}
				return prim.Value{}
			},
		})
	}
	s.check(formulas)
}
