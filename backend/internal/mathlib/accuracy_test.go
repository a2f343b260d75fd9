package mathlib

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// machine runs the embedded IR with correctly rounded arithmetic. The contract
// suite runs the same functions on devices, with the special cases.
type machine struct {
	vars []prim.Value
	// eval is prim.Eval, or that of a device which is less exact.
	eval func(prim.Op, prim.Type, ...prim.Value) prim.Value
	// loops counts the loops that have run.
	loops *int
}

func (m machine) value(e imp.Expr) prim.Value {
	switch e := e.(type) {
	case *imp.Const:
		return e.Value
	case *imp.Ref:
		return m.vars[e.Var]
	case *imp.Convert:
		return prim.Convert(e.To, m.value(e.Value))
	case *imp.Bitcast:
		return prim.Bitcast(e.To, m.value(e.Value))
	case *imp.Apply:
		var args [3]prim.Value
		for i, arg := range e.Args {
			args[i] = m.value(arg)
		}
		return m.eval(e.Op, e.Type, args[:len(e.Args)]...)
	default:
		panic(fmt.Sprintf("%T in a scalar function", e))
	}
}

// run reports whether the statements ended without a break.
func (m machine) run(stmts []imp.Stmt) bool {
	for _, s := range stmts {
		switch s := s.(type) {
		case *imp.Assign:
			m.vars[s.Var] = m.value(s.Value)
		case *imp.If:
			arm := s.Else
			if m.value(s.Cond).Bool() {
				arm = s.Then
			}
			if !m.run(arm) {
				return false
			}
		case *imp.For:
			*m.loops++
			to := m.value(s.To)
			for i := m.value(s.From).Int(); i < to.Int(); i += m.value(s.Step).Int() {
				m.vars[s.Var] = prim.IntValue(to.Type, i)
				m.run(s.Body)
			}
		case *imp.Loop:
			*m.loops++
			for m.run(s.Body) {
			}
		case *imp.Break:
			return false
		default:
			panic(fmt.Sprintf("%T in a scalar function", s))
		}
	}
	return true
}

func call(t *testing.T, op prim.Op, float prim.Type, args ...float64) float64 {
	t.Helper()
	fun, err := Lookup(Name(op, float))
	if err != nil {
		t.Fatal(err)
	}
	return machine{eval: eval, loops: new(int)}.call(fun, float, args...)
}

// eval is prim.Eval, or within bothWays that of a device which fuses Mad.
var eval = prim.Eval

// bothWays runs a test for a device that rounds Mad twice, and for one that rounds it once.
func bothWays(t *testing.T, test func(*testing.T)) {
	t.Run("unfused", test)
	defer func() { eval = prim.Eval }()
	eval = func(op prim.Op, t prim.Type, args ...prim.Value) prim.Value {
		if op == prim.Mad {
			op = prim.Fma
		}
		return prim.Eval(op, t, args...)
	}
	t.Run("fused", test)
}

func (m machine) call(fun *imp.Fun, float prim.Type, args ...float64) float64 {
	m.vars = make([]prim.Value, 1+len(fun.Params)+len(fun.Results)+len(fun.Locals))
	for i, param := range fun.Params {
		m.vars[param.Name] = prim.FloatValue(float, args[i])
	}
	m.run(fun.Body)
	return m.vars[fun.Results[0].Name].Float()
}

// ulps is the distance between two floats, in units of the spacing at scale.
func ulps(float prim.Type, got, want, scale float64) float64 {
	if got == want || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	below := prim.FloatValue(float, math.Abs(scale))
	return math.Abs(got-want) / (prim.FromBits(float, below.Bits+1).Float() - below.Float())
}

func libraryOps() []prim.Op {
	ops := []prim.Op{prim.Pow, prim.Rem, prim.Fma}
	for op := prim.Cbrt; op <= prim.Erfc; op++ {
		ops = append(ops, op)
	}
	return ops
}

// sample favours small numbers, denormals and the neighbourhood of 1. Where wild, it covers the whole type too.
func sample(random *rand.Rand, float prim.Type, wild bool) float64 {
	x := math.Ldexp(random.NormFloat64(), random.IntN(8)-4)
	switch kind := random.IntN(4); {
	case wild && kind == 0:
		return prim.FromBits(float, random.Uint64()).Float()
	case kind == 2 && random.IntN(4) == 0:
		smallest := prim.FromBits(float, 1).Float()
		x = math.Ldexp(x, random.IntN(30)) * smallest
	case wild && kind == 1:
		x = 1 + math.Ldexp(x, -random.IntN(20))
	}
	return prim.FloatValue(float, x).Float()
}

// For f32, Go's package math in f64 is as good as exact. For f64 it has errors
// of its own, so it judges only tame arguments, and TestHardCases the rest.
func TestAccuracy(t *testing.T) { bothWays(t, testAccuracy) }

func testAccuracy(t *testing.T) {
	for _, float := range []prim.Type{prim.F32, prim.F64} {
		for _, op := range libraryOps() {
			exact := op == prim.Rem || op == prim.Fma
			limit := map[prim.Type]float64{prim.F32: 6, prim.F64: 16}[float]
			if exact {
				limit = 0
			}
			random := rand.New(rand.NewPCG(uint64(op), uint64(float)))
			for range 2000 {
				var args []float64
				var values []prim.Value
				for i := range op.Arity() {
					args = append(args, sample(random, float, exact || float == prim.F32))
					if op == prim.Fma && i == 2 && random.IntN(2) == 0 {
						args[i] = prim.FloatValue(float, -args[0]*args[1]).Float()
					}
					values = append(values, prim.FloatValue(float, args[i]))
				}
				got, want := call(t, op, float, args...), prim.Eval(op, float, values...).Float()
				scale := want
				// Only the absolute error is small near the negative zeros, and for Go's between 1 and 2.
				if op == prim.Lgamma && (args[0] < 0 || float == prim.F64) {
					scale = max(math.Abs(want), 4)
				}
				if off := ulps(float, got, want, scale); !(off <= limit) {
					t.Errorf("%s%v = %v, want %v: %.0f ulp off", Name(op, float), args, got, want, off)
					break
				}
			}
		}
	}
}

// The wanted values were computed with 300 bits.
func TestHardCases(t *testing.T) { bothWays(t, testHardCases) }

func testHardCases(t *testing.T) {
	for _, c := range []struct {
		op   prim.Op
		args []float64
		want float64
	}{
		{prim.Sin, []float64{1e+22}, -0.8522008497671888},
		{prim.Sin, []float64{1.7976931348623157e+308}, 0.004961954789184062},
		{prim.Cos, []float64{5.319372648326541e+255}, -4.687165924254628e-19},
		{prim.Tan, []float64{1.5707963267948966}, 1.633123935319537e+16},
		{prim.Cos, []float64{1048575.9}, 0.9720875424974148},
		{prim.Sin, []float64{1048577.1}, 0.9910393936166704},
		{prim.Exp, []float64{709.7}, 1.6549840276802644e+308},
		{prim.Exp, []float64{-740.5}, 2.5e-322},
		{prim.Log, []float64{5e-324}, -744.4400719213812},
		{prim.Log2, []float64{1.0000000001}, 1.4426951601859516e-10},
		{prim.Log1p, []float64{-1e-10}, -1.00000000005e-10},
		{prim.Pow, []float64{1.41, 2000.5}, 3.257128308228427e+298},
		{prim.Pow, []float64{0.9999999999, -6000000000000.0}, 3.7732077274353535e+260},
		{prim.Pow, []float64{1e-310, 0.3}, 1.000000000000007e-93},
		{prim.Sinh, []float64{710.3}, 1.507788755590971e+308},
		{prim.Acosh, []float64{1.0000000001}, 1.4142136208675862e-05},
		{prim.Asinh, []float64{1e+308}, 709.889355822726},
		{prim.Acos, []float64{0.9999999999}, 1.4142136208911564e-05},
		{prim.Asin, []float64{0.9999999999}, 1.5707821846586878},
		{prim.Atan2, []float64{1.5e+308, 1.7e+308}, 0.722979353401491},
		{prim.Hypot, []float64{1e+308, 1.2e+308}, 1.5620499351813308e+308},
		{prim.Hypot, []float64{3e-310, 1e-309}, 1.044030650891057e-309},
		{prim.Cbrt, []float64{3e-320}, 3.107220975160452e-107},
		{prim.Gamma, []float64{171.5}, 9.4833675668248e+307},
		{prim.Gamma, []float64{-175.3}, 7.32586e-319},
		{prim.Gamma, []float64{1e-300}, 9.999999999999999e+299},
		{prim.Lgamma, []float64{1.0000001}, -5.772155829918507e-08},
		{prim.Lgamma, []float64{1e+300}, 6.897755278982137e+302},
		{prim.Erfc, []float64{26.4}, 4.4017768588035426e-305},
	} {
		if got := call(t, c.op, prim.F64, c.args...); !(ulps(prim.F64, got, c.want, c.want) <= 3) {
			t.Errorf("%v%v = %v, want %v", c.op, c.args, got, c.want)
		}
	}
}

// Programs truncate these results, so being one ulp short would be off by one.
func TestWholeResultsAreExact(t *testing.T) { bothWays(t, testWholeResultsAreExact) }

func testWholeResultsAreExact(t *testing.T) {
	for float, largest := range map[prim.Type]float64{prim.F32: 1 << 24, prim.F64: 1 << 53} {
		expect := func(want float64, op prim.Op, args ...float64) {
			if got := call(t, op, float, args...); got != want {
				t.Errorf("%s%v = %v, want %v", Name(op, float), args, got, want)
			}
		}
		for base := 2.0; base <= 100; base++ {
			expect(base, prim.Cbrt, base*base*base)
			for n, power := 1.0, base; power < largest; n, power = n+1, power*base {
				expect(power, prim.Pow, base, n)
				switch base {
				case 2:
					expect(n, prim.Log2, power)
				case 10:
					expect(n, prim.Log10, power)
				}
			}
		}
		for n, factorial := 1.0, 1.0; factorial < largest; n, factorial = n+1, factorial*n {
			expect(factorial, prim.Gamma, n)
		}
	}
}

// A device without f64 and i64 must still get the f32 functions.
func TestSinglePrecisionNeedsNoWideType(t *testing.T) {
	for _, op := range libraryOps() {
		fun, err := Lookup(Name(op, prim.F32))
		if err != nil {
			t.Fatal(err)
		}
		walker := &imp.Walker{OnExpr: func(e imp.Expr) bool {
			if apply, ok := e.(*imp.Apply); ok && apply.Type.Size() == 8 {
				t.Errorf("%s computes %v in %v", fun.Name, apply.Op, apply.Type)
			}
			return true
		}}
		walker.StmtList(fun.Body)
	}
}
