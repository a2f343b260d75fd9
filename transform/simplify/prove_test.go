package simplify

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

// operation defines one value of a claim from earlier ones. A select chooses by
// whether its third operand is below its fourth.
type operation struct {
	op   prim.Op
	args [4]int
}

// claim says that, for any a and b and all i < a, one comparison of values implies
// another. They are bytes, so that much wraps.
type claim struct {
	operations   []operation
	guard, check operation
}

var (
	claimInputs = []string{"a", "b", "i", "0i8", "1i8", "2i8", "-1i8", "100i8"}
	claimOps    = []prim.Op{prim.Add, prim.Add, prim.Sub, prim.Sub, prim.Mul, prim.Div, prim.Quot, prim.Mod, prim.Rem,
		prim.Min, prim.Max, prim.And, prim.Shl, prim.Shr, prim.Select}
)

func randomClaim(random *rand.Rand) (c claim) {
	pick := func(ops ...prim.Op) operation {
		o := operation{op: ops[random.IntN(len(ops))]}
		for k := range o.args {
			if o.args[k] = random.IntN(len(claimInputs)); len(c.operations) > 0 && random.IntN(2) == 0 {
				o.args[k] = len(claimInputs) + random.IntN(len(c.operations))
			} else if random.IntN(2) == 0 {
				o.args[k] = random.IntN(3)
			}
		}
		return o
	}
	for range 1 + random.IntN(4) {
		c.operations = append(c.operations, pick(claimOps...))
	}
	c.guard, c.check = pick(prim.Lt, prim.Le, prim.Ne, prim.Eq), pick(prim.Lt, prim.Le, prim.Ne)
	c.check.args[random.IntN(2)] = len(claimInputs) + len(c.operations) - 1
	return c
}

func (c claim) String() string {
	names := append([]string(nil), claimInputs...)
	var text strings.Builder
	applied := func(o operation) string {
		return fmt.Sprintf("%v.i8(%s, %s)", o.op, names[o.args[0]], names[o.args[1]])
	}
	for k, o := range c.operations {
		exp := applied(o)
		if o.op == prim.Select {
			fmt.Fprintf(&text, "let c%d: bool = lt.i8(%s, %s)\n", k, names[o.args[2]], names[o.args[3]])
			exp = strings.Replace(exp, "(", fmt.Sprintf("(c%d, ", k), 1)
		}
		names = append(names, fmt.Sprint("v", k))
		fmt.Fprintf(&text, "let v%d: i8 = %s\n", k, exp)
	}
	return fmt.Sprintf(`fun "main" (a: i8, b: i8) : (r: i8) { let r1: i8 = for{init: [b], trips: a, index: i: i8, state: [s: i8], body: {
		%s let guard: bool = %s let next: i8 = if{cond: guard, then: { let check: bool = %s
		let ok: unit = assert{cond: check, message: "no"} let more: i8 = add.i8(s, 1i8) after [ok] yield more }, else: { yield s }}
		yield next }} yield r1 }`, &text, applied(c.guard), applied(c.check))
}

func (c claim) holdsAt(a, b, i int64) bool {
	values := make([]prim.Value, 0, 16)
	for _, n := range [...]int64{a, b, i, 0, 1, 2, -1, 100} {
		values = append(values, prim.IntValue(prim.I8, n))
	}
	eval := func(o operation) prim.Value { return prim.Eval(o.op, prim.I8, values[o.args[0]], values[o.args[1]]) }
	for _, o := range c.operations {
		switch {
		case o.op != prim.Select:
			values = append(values, eval(o))
		case values[o.args[2]].Int() < values[o.args[3]].Int():
			values = append(values, values[o.args[0]])
		default:
			values = append(values, values[o.args[1]])
		}
	}
	return eval(c.guard).Int() == 0 || eval(c.check).Int() != 0
}

func TestOnlyTrueClaimsAreProved(t *testing.T) {
	random, proved := rand.New(rand.NewPCG(1, 2)), 0
	edges := []int64{-128, -127, -100, -3, -2, -1, 0, 1, 2, 3, 5, 28, 63, 64, 100, 126, 127}
	for range 4000 {
		c := randomClaim(random)
		fun := Fun(new(transform.Context), passtest.Parse(t, c.String(), ir.SOACs).Funs[0], nil, nil)
		if ir.Any(fun, func(stm *ir.Stm) bool { _, checks := stm.Exp.(*ir.Assert); return checks }) {
			continue
		}
		proved++
		for _, a := range edges {
			for _, b := range edges {
				for _, i := range edges {
					if 0 <= i && i < a && !c.holdsAt(a, b, i) {
						t.Fatalf("the assertion is gone, but fails for a = %d, b = %d, i = %d:\n%v", a, b, i, c)
					}
				}
			}
		}
	}
	if proved < 500 {
		t.Errorf("only %d claims were proved", proved)
	}
}
