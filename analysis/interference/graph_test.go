package interference

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
)

// expand writes out the tests' shorthand: "x@a" binds an array in block a, and
// "new x@a" also writes it.
func expand(code string) string {
	code = regexp.MustCompile(`new (\w+@\w+)`).ReplaceAllString(code, "let $1 = replicate{value: 0i8}")
	return regexp.MustCompile(`(\w+)@(\w+)`).ReplaceAllString(code, "$1: [2i64]i8 in $2(0i64; 1i64)")
}

func TestMoments(t *testing.T) {
	for _, c := range []struct{ name, code, want string }{
		{"a chain", `new x@a let y@b = manifest{array: x} let z@c = manifest{array: y}`, "ab bc"},
		{"a view keeps its block alive", `new x@a let v@a = reshape{array: x} new y@b let e: i8 = v[0i64]`, "ab"},
		{"asking for a layout does not", `new x@a new y@b let o: i64 = layoutOf{array: x}`, "a b"},
		{"an unread result is still written", `new x@a new y@b let e: i8 = x[0i64] new z@c`, "ab c"},
		{"a block lives again", `new x@a let e: i8 = x[0i64] new y@b new z@a`, "a b a"},
		{"arms do not meet", `new x@a let = if{cond: p, then: { new y@b yield }, else: { let z@c = manifest{array: x} yield }}`, "a b ac"},
		{"what a loop reads lives throughout", `new x@a
			let = for{trips: 2i8, index: i: i8, body: { let e: i8 = x[0i64] new y@b yield }} new z@c`, "ab c"},
		{"a loop's buffer rests until it is refilled", `new x@a
			let r@a = for{init: [x], trips: 2i8, index: i: i8, state: [s@a], body: {
				let y@b = manifest{array: s} let z@c = manifest{array: y} let next@a = manifest{array: z} yield next }}`, "ab bc ac"},
		{"state that is only passed on", `new x@a
			let r@a = for{init: [x], trips: 2i8, index: i: i8, state: [s@a], body: { new y@b yield s }}`, "ab"},
		{"a branch decides the block", `let m: block device i8, r@m = if{cond: p, then: { new x@a yield a, x }, else: { new y@b yield b, y }}
			new z@c let e: i8 = r[0i64]`, "a abc"},
		{"a kernel is one step", `new x@a let y@b = segMap{space: [i: i64 < 2i64], body: { let e: i8 = x[i] yield e }}`, "ab"},
	} {
		program, err := ir.Parse(`program{stage: mem, funs: [fun "f" (p: bool) : () {
			let a: block device i8 = alloc{count: 2i64} let b: block device i8 = alloc{count: 2i64} let c: block device i8 = alloc{count: 2i64}
			let other: block private i8 = alloc{count: 2i64} ` + expand("new w@other "+c.code) + ` yield }]}`)
		if err == nil {
			err = check.Program(program)
		}
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		graph := Of(program.Funs[0].Body, ir.Device)
		var got strings.Builder
		for _, moment := range graph.Moments(nil) {
			for _, block := range moment.Parts {
				fmt.Fprint(&got, graph.Blocks[block].Results[0].Hint)
			}
			got.WriteByte(' ')
		}
		if got := strings.TrimSpace(got.String()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
