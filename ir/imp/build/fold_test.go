package build

import (
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// TestFoldingKeepsTheResult makes each operand in turn a variable, and compares whatever
// is folded with the operator's value.
func TestFoldingKeepsTheResult(t *testing.T) {
	numbers, folds := []int64{0, 1, -1, 2, 77}, 0
	for _, typ := range []prim.Type{prim.Bool, prim.I8, prim.U32, prim.I64, prim.F32} {
		for _, op := range prim.Ops() {
			if !op.Accepts(typ) || op.Arity() < 2 {
				continue
			}
			for choice := range len(numbers) * len(numbers) * len(numbers) * op.Arity() {
				values, args := make([]prim.Value, op.Arity()), make([]Value, op.Arity())
				for i := range values {
					values[i] = prim.Convert(op.Operand(typ, i), prim.IntValue(prim.I64, numbers[choice%len(numbers)]))
					args[i], choice = Const(values[i]), choice/len(numbers)
				}
				unknown := choice % op.Arity()
				args[unknown] = Variable(imp.Decl{Name: 1, Type: values[unknown].Type})
				folded, ok := Fold(op, typ, args...)
				if !ok {
					continue
				}
				got, isConstant := folded.Constant()
				if folds++; !isConstant {
					got = values[unknown]
				}
				if want := prim.Eval(op, typ, values...); got != want {
					t.Errorf("%v%v, with operand %d unknown, folds to %v and not %v", op, values, unknown, got, want)
				}
			}
		}
	}
	if folds == 0 {
		t.Error("nothing was folded")
	}
}
