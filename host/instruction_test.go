package host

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
	check := func(in instruction, want prim.Value, args ...prim.Value) {
		f := &frame{slots: make([]slot, 5)}
		for i, arg := range args {
			f.slots[i+1].bits = arg.Bits
		}
		in.to = 4
		(&routine{instructions: []instruction{in}}).run(f)
		got := prim.Value{Bits: f.slots[4].bits, Type: want.Type}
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

const hashing = `program{funs: [fun{name: "f", ` + takesN + `, locals: [decl{name: _3, type: i64}, decl{name: _4, type: i64}], body: [
	assign{var: _2, value: 1i64},
	for{var: _3, from: 0i64, to: _1, step: 1i64, body: [
		assign{var: _4, value: add.i64(mul.i64(xor.i64(_2, _3), 16777619i64), shr.i64(_2, 7i64))},
		assign{var: _2, value: _4}]}]}]}`

func TestACountedLoopMakesEachTrip(t *testing.T) {
	c, _ := start(t, hashing, Config{})
	for _, trips := range []int64{-1, 0, 1, 1000} {
		want := int64(1)
		for i := range trips {
			want = (want^i)*16777619 + want>>7
		}
		expect(t, call(c, "f", trips), prim.IntValue(prim.I64, want).String())
	}
}

func BenchmarkScalarLoop(b *testing.B) {
	c, _ := start(b, hashing, Config{})
	call(c, "f", int64(b.N))
}
