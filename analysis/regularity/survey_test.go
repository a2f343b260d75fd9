package regularity

import (
	"testing"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
)

func TestSurvey(t *testing.T) {
	const (
		ownSize     = `let k: i64 = xs[i] `
		iota        = `let ys: [k]i64 = iota{start: i, stride: 1i64} `
		sizedByTrip = `index: t: i64, state: [s: i64], body: { let k: i64 = add.i64(t, n) ` + iota + `yield s }} `
		callees     = `fun "fill" (k: i64) : (r: i64) { let ys: [k]i64 = iota{start: k, stride: 1i64} yield k },
			fun "again" (k: i64) : (r: i64) { let y: i64 = call{fun: "again", args: [k]} yield y }`
	)
	for name, c := range map[string]struct {
		body  string
		cause Cause
		wide  bool
	}{
		"a size from outside": {body: `let k: i64 = add.i64(n, 1i64) ` + iota},
		"a size of its own":   {body: ownSize + iota, cause: VaryingSize},
		"a slice":             {body: ownSize + `let ys: [k]i64 = xs[0i64:k:1i64] `},
		"a width of its own": {wide: true, body: ownSize + `let y: i64 = sweep{reduces: [operator{neutral: [0i64], left: [a: i64], right: [b: i64],
			body: { yield a }}], axis: j: i64 < k, body: { yield j }} `},
		"a loop that all take alike":   {body: `let y: i64 = for{init: [i], trips: n, ` + sizedByTrip},
		"a loop with trips of its own": {body: `let y: i64 = for{init: [i], trips: i, ` + sizedByTrip, cause: VaryingSize},
		"a uniform loop after a ragged value": {cause: VaryingSize, body: `let c: bool = lt.i64(i, 2i64)
			let m: i64, part: [m]i64 = if{cond: c, then: { yield n, xs }, else: { let v: [i]i64 = xs[0i64:i:1i64] yield i, v }}
			let y: i64 = for{init: [i], trips: n, ` + sizedByTrip},
		"a state that shrinks": {cause: GrowingState, body: `let m: i64, last: [m]i64 = for{init: [n, xs], trips: i, index: t: i64, state: [l: i64, s: [l]i64],
			body: { let fresh: [n]i64 = iota{start: i, stride: 1i64} let v: [t]i64 = fresh[0i64:t:1i64] yield t, v }} `},
		"a call with a size from outside": {body: `let y: i64 = call{fun: "fill", args: [n]} `},
		"a call with a size of its own":   {body: `let y: i64 = call{fun: "fill", args: [i]} `, cause: VaryingSize},
		"recursion":                       {body: `let y: i64 = call{fun: "again", args: [n]} `, cause: Recursion},
	} {
		prog, err := ir.Parse(`program{funs: [fun "main" (i: i64, n: i64, xs: [n]i64) : () { ` + c.body + `yield }, ` + callees + `]}`)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		prog.Entries = []*ir.Entry{{Fun: "main"}}
		var p *Program
		begin := func(fun *ir.Fun) Survey {
			return Survey{Builder: ir.BuilderFor(fun, nil), Callees: p, IsShort: func(ir.Atom) bool { return false }}
		}
		p = NewProgram(prog.FunsByName(), calls.Of(prog), nil, begin)
		main := prog.Funs[0]
		found := begin(main).Of(main.Body, main.Params[0])
		var cause Cause
		if found.Ragged() {
			cause = found.Obstacle.Cause
		}
		if cause != c.cause || (len(found.Wide) > 0) != c.wide {
			t.Errorf("%s: got the obstacle %v, and %d wide statements", name, found.Obstacle, len(found.Wide))
		}
	}
}
