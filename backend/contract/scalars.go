package contract

import (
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

func (s session) operator(op prim.Op, t prim.Type) formula {
	f := formula{name: op.String() + "." + t.String(), build: func(_ *kernel, args []value) value { return build.Op(op, t, args...) }}
	for i := range op.Arity() {
		f.operands = append(f.operands, op.Operand(t, i))
	}
	if t.IsFloat() {
		f.close = s.tolerance(op, t)
	}
	return f
}

// isFunction reports whether the contract lets a float operator be a little off on any device.
func isFunction(op prim.Op) bool { return op.Cost() == prim.Library || op == prim.Rsqrt }

// tolerance says how far off a float operator may be. For a function it only checks that it is the
// right one, on its special cases too: the reference, Go's package math, is itself hundreds of ulp
// off on some f64 arguments, so the scalar library's own tests measure its accuracy.
func (s session) tolerance(op prim.Op, t prim.Type) func(got, want prim.Value) bool {
	near, one := within(map[prim.Type]uint64{prim.F16: 1, prim.F32: 16, prim.F64: 1 << 12}[t]), prim.FloatValue(t, 1)
	switch {
	case op == prim.Lgamma:
		// Near its zeros only the absolute error is small.
		return func(got, want prim.Value) bool {
			return near(got, want) || near(prim.Eval(prim.Add, t, prim.FloatValue(t, got.Float()-want.Float()), one), one)
		}
	case isFunction(op):
		return near
	case op == prim.Mad:
		// It may round once or twice, which the sign of a zero does not depend on.
		return func(got, want prim.Value) bool { return want.Float() != 0 && within(1)(got, want) }
	case op == prim.Min || op == prim.Max:
		return within(0) // Either zero will do.
	default:
		return nil
	}
}

// checkOperators checks the chosen operators on these types, in one kernel.
func (s session) checkOperators(types []prim.Type, chosen func(prim.Op) bool) {
	var formulas []formula
	for _, t := range s.types(types) {
		for _, op := range prim.Ops() {
			if op.Accepts(t) && chosen(op) {
				formulas = append(formulas, s.operator(op, t))
			}
		}
	}
	s.check(formulas)
}

func testIntegerOperators(s session) {
	s.checkOperators(append([]prim.Type{prim.Bool}, integerTypes...), func(prim.Op) bool { return true })
}

// Where its sum cancels, Mad's two right answers are far apart. The tiled products of the test programs check it.
func testFloatOperators(s session) {
	s.checkOperators(floatTypes, func(op prim.Op) bool { return !isFunction(op) && op != prim.Mad })
}

func testFloatFunctions(s session) {
	for _, t := range s.types(floatTypes) {
		s.checkOperators([]prim.Type{t}, isFunction)
	}
}

func testConversions(s session) {
	var formulas []formula
	types := s.types(allTypes)
	for _, from := range types {
		for _, to := range types {
			formulas = append(formulas, unary(to.String()+" from ", from, func(x value) value { return x.To(to) }))
			if from.Size() == to.Size() && from != prim.Bool && to != prim.Bool {
				formulas = append(formulas, unary(to.String()+" from the bits of ", from, func(x value) value { return x.Bitcast(to) }))
			}
		}
	}
	if slices.Contains(types, prim.F64) {
		f := unary("f64 through f32", prim.F64, func(x value) value { return x.To(prim.F32).To(prim.F64) })
		f.close = func(got, want prim.Value) bool { return got.Float() == 0 && isDenormal(prim.Convert(prim.F32, want)) }
		formulas = append(formulas, f)
	}
	s.check(formulas)
}
