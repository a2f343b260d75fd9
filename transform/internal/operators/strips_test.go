package operators

import (
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

// The operator composes permutations, so the order of the strips matters.
const composition = `fun "main" () : (r: [5i64]i64) {
	let none: [5i64]i64 = iota{start: 0i64, stride: 1i64}
	let all: [5i64]i64 = sweep{reduces: [operator{neutral: [none], left: [p: [5i64]i64], right: [q: [5i64]i64], body: {
			let pq: [5i64]i64 = sweep{axis: c: i64 < 5i64, body: { let at: i64 = p[c] let to: i64 = q[at] yield to }}
			yield pq }}],
		axis: i: i64 < 7i64, body: {
			let row: [5i64]i64 = sweep{axis: j: i64 < 5i64, body: {
				let twice: i64 = mul.i64(j, 2i64) let moved: i64 = add.i64(twice, i) let k: i64 = mod.i64(moved, 5i64) yield k }}
			yield row }}
	yield all }`

func TestStripsOfAnyLengthReduceAlike(t *testing.T) {
	for _, length := range []int64{1, 3, 7, 8} {
		inStrips := func(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
			return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
				b := ir.BuilderFor(fun, nil)
				return b.Finish(fun, b.Rebuild(fun.Body, func(stm *ir.Stm) {
					if ir.IsSOAC(stm.Exp) {
						b.Define(stm.Results, InStrips(b, stm, ir.Int(length), func(*ir.Operator) (*ir.Operator, bool) { return nil, false })...)
					} else {
						b.Emit(stm)
					}
				})), nil
			})
		}
		passtest.Compare(t, passtest.Parse(t, composition, ir.SOACs), transform.Pass{Name: "strips", From: ir.SOACs, To: ir.SOACs, Run: inStrips})
	}
}
