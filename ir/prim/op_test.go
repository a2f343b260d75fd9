package prim

import (
	"math/rand/v2"
	"testing"
)

func TestDeclaredProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, op := range Ops() {
		if op.Cost() == 0 {
			t.Errorf("%v has no cost", op)
		}
		if op.Arity() != 2 || !op.Accepts(I32) {
			continue
		}
		commutes, associates := true, op.Result(I32) == I32
		for range 200 {
			x, y, z := IntValue(I32, random.Int64()), IntValue(I32, random.Int64()), IntValue(I32, random.Int64())
			apply := func(a, b Value) Value { return Eval(op, I32, a, b) }
			commutes = commutes && apply(x, y) == apply(y, x)
			associates = associates && apply(apply(x, y), z) == apply(x, apply(y, z))
		}
		if op.Commutes(I32) && !commutes || op.Reorders() != (commutes && associates) {
			t.Errorf("%v commutes: %t, and associates: %t, which is not what is declared", op, commutes, associates)
		}
	}
	if Min.Commutes(F32) || !Add.Commutes(F32) {
		t.Error("of Min and Add on floats, only Min tells the zeros apart by their order")
	}
}
