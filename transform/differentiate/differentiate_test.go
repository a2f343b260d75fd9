package differentiate

import (
	"math"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

// TestGolden shows the form of derivatives. Package driver tests their values.
func TestGolden(t *testing.T) { passtest.RunUnrunnable(t, "testdata/*.ir", Pass, inline.Pass) }

// slopeOf evaluates the rule for operand i of an operator on constants.
func slopeOf(e *ir.Apply, i int) float64 {
	if !varies(e, i) {
		return 0
	}
	b := emitter{ir.NewBuilder(nil)}
	body := b.Nested(func() []ir.Atom { return []ir.Atom{b.scaled(e, b.Apply(e.Op, e.Args...), i, number(prim.F64, 1))} })
	values := map[ir.Name]ir.Atom{}
	for _, stm := range body.Stms {
		values[stm.Results[0].Name] = evaluated(ir.Substitute(stm.Exp.(*ir.Apply), values))
	}
	return ir.Substitute(body.Results[0], values).Const.Float()
}

func evaluated(e *ir.Apply) ir.Atom {
	return ir.Const(prim.Eval(e.Op, e.Type, list.Map(e.Args, func(a ir.Atom) prim.Value { return a.Const })...))
}

// TestScalarRules compares the rule of every operator on floats with a central difference.
func TestScalarRules(t *testing.T) {
	const h = 1e-6
	for _, op := range prim.Ops() {
		if !op.Accepts(prim.F64) || op.Result(prim.F64) != prim.F64 {
			continue
		}
		compared := 0
		for _, point := range [][3]float64{{0.3, 0.7, -1.1}, {-0.6, 1.9, 0.2}, {2.4, -0.9, 3.3}, {-3.7, -1.3, 0.4}, {12.3, 2.2, 1}} {
			at := func(moved int, by float64) *ir.Apply {
				point := point
				point[moved] += by
				e := &ir.Apply{Op: op, Type: prim.F64}
				for i := range op.Arity() {
					e.Args = append(e.Args, number(op.Operand(prim.F64, i), point[i]))
				}
				return e
			}
			for i := range op.Arity() {
				want := (evaluated(at(i, h)).Const.Float() - evaluated(at(i, -h)).Const.Float()) / (2 * h)
				if math.IsNaN(want) {
					continue // outside the domain
				}
				compared++
				if got := slopeOf(at(i, 0), i); !(math.Abs(got-want) < 1e-7*(1+math.Abs(want))) {
					t.Errorf("%v at %v by operand %d: got %v, want %v", op, point, i, got, want)
				}
			}
		}
		if compared == 0 {
			t.Errorf("no point is in the domain of %v", op)
		}
	}
}

func TestPowerAtZero(t *testing.T) {
	for _, test := range []struct{ exponent, byBase float64 }{{0, 0}, {1, 1}, {2, 0}, {2.5, 0}} {
		e := &ir.Apply{Op: prim.Pow, Type: prim.F64, Args: []ir.Atom{number(prim.F64, 0), number(prim.F64, test.exponent)}}
		if byBase, byExponent := slopeOf(e, 0), slopeOf(e, 1); byBase != test.byBase || byExponent != 0 {
			t.Errorf("0 ** %v has slopes %v and %v, want %v and 0", test.exponent, byBase, byExponent, test.byBase)
		}
	}
}
