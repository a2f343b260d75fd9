package mathlib

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/futhgo/futhgo/ir/prim"
)

// sloppy evaluates as the worst device that Vulkan allows: division and square root are up to four ulp of an
// f32 off in both widths, and denormals may be flushed.
func sloppy(random *rand.Rand, flushes, fuses bool) func(prim.Op, prim.Type, ...prim.Value) prim.Value {
	flush := func(v prim.Value) prim.Value {
		if flushes && v.Type.IsFloat() && v.Bits&prim.FloatValue(v.Type, math.Inf(1)).Bits == 0 {
			return prim.FloatValue(v.Type, math.Copysign(0, v.Float()))
		}
		return v
	}
	return func(op prim.Op, t prim.Type, args ...prim.Value) prim.Value {
		if op == prim.Select {
			return prim.Eval(op, t, args...)
		}
		for i := range args {
			args[i] = flush(args[i])
		}
		switch {
		case op == prim.Div || op == prim.Sqrt:
			return flush(prim.FloatValue(t, prim.Eval(op, t, args...).Float()*(1+(random.Float64()-0.5)*0x1p-21)))
		case op == prim.Mad && fuses:
			return flush(prim.Eval(prim.Fma, t, args...))
		case op == prim.Mad:
			return flush(prim.Eval(prim.Add, t, flush(prim.Eval(prim.Mul, t, args[:2]...)), args[2]))
		case op == prim.Fma && !fuses:
			panic("the device has no fma")
		default:
			return flush(prim.Eval(op, t, args...))
		}
	}
}

// awkward returns the ends of each range of a type, and their neighbours.
func awkward(float prim.Type) (values []float64) {
	infinity := prim.FloatValue(float, math.Inf(1)).Bits
	for _, centre := range []uint64{2, infinity & -infinity, prim.FloatValue(float, 1).Bits, prim.FloatValue(float, 4).Bits, prim.FloatValue(float, 41).Bits, infinity} {
		for bits := centre - 2; bits <= centre+2; bits++ {
			x := prim.FromBits(float, bits).Float()
			values = append(values, x, -x)
		}
	}
	return values
}

func TestDivisionAndSquareRootAreCorrectlyRounded(t *testing.T) {
	const samples = 4000
	for _, float := range []prim.Type{prim.F32, prim.F64} {
		random := rand.New(rand.NewPCG(uint64(float), 0))
		var ordinary, others [][2]float64
		for range samples {
			ordinary = append(ordinary, [2]float64{prim.FloatValue(float, random.ExpFloat64()).Float(), prim.FloatValue(float, random.NormFloat64()).Float()})
			others = append(others, [2]float64{sample(random, float, true), sample(random, float, true)})
		}
		for _, x := range awkward(float) {
			for _, y := range awkward(float) {
				others = append(others, [2]float64{x, y})
			}
		}
		for _, op := range []prim.Op{prim.Div, prim.Sqrt} {
			for _, device := range []struct{ flushes, fuses bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
				name := Name(op, float)
				if !device.fuses {
					name = Unfused(name)
				}
				fun, err := Lookup(name)
				if err != nil {
					t.Fatal(err)
				}
				m := machine{eval: sloppy(random, device.flushes, device.fuses), loops: new(int)}
				for i, pair := range slices.Concat(ordinary, NearTies(op, float), others) {
					if i == len(ordinary) && *m.loops > 1 {
						t.Errorf("%s took the slow path in %d of %d ordinary cases", name, *m.loops, i)
					}
					args := []prim.Value{prim.FloatValue(float, pair[0]), prim.FloatValue(float, pair[1])}[:op.Arity()]
					got, want := m.call(fun, float, pair[:]...), prim.Eval(op, float, args...).Float()
					if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
						t.Fatalf("on %+v, %s%v = %v, want %v", device, name, args, got, want)
					}
				}
			}
		}
	}
}
