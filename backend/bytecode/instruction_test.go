package bytecode

import (
	"math/rand/v2"
	"testing"

	"github.com/futhgo/futhgo/ir/prim"
)

func TestInstructionsAgreeWithPrim(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sample := func(of prim.Type) prim.Value {
		edges := []uint64{0, 1, 0x7f, 0x80, 0x8000, 1 << 31, 1 << 63, 1<<63 - 1, 1<<64 - 1}
		switch random.IntN(3) {
		case 0:
			return prim.FromBits(of, edges[random.IntN(len(edges))])
		case 1:
			return prim.Convert(of, prim.IntValue(prim.I64, random.Int64N(140)-70))
		}
		return prim.FromBits(of, random.Uint64())
	}
	check := func(in Instruction, want prim.Value, args ...prim.Value) {
		registers := make([]uint64, 5)
		for i, arg := range args {
			registers[i+1] = arg.Bits
		}
		in.To = 4
		Run([]Instruction{in}, registers, 0, 1)
		got := prim.Value{Bits: registers[4], Type: want.Type}
		if got != want && got.String() != want.String() { // any NaN will do
			t.Fatalf("%+v of %v gives %v, want %v", in, args, got, want)
		}
	}
	for range 1000 {
		for from := prim.Bool; from <= prim.F64; from++ {
			for _, op := range prim.Ops() {
				if op.Accepts(from) {
					args := make([]prim.Value, op.Arity())
					for i := range args {
						args[i] = sample(op.Operand(from, i))
					}
					check(operation(op, from, []int32{1, 2, 3}[:len(args)]...), prim.Eval(op, from, args...), args...)
				}
			}
			for to := prim.Bool; to <= prim.F64; to++ {
				x := sample(from)
				check(conversion(to, from, 1), prim.Convert(to, x), x)
			}
		}
	}
}
