package host

import (
	"testing"

	"github.com/futhgo/futhgo/ir/prim"
)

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
