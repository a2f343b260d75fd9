package lastuse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
)

// describe writes a body as its entry, statements and exit, between bars.
func describe(b *Body) string {
	parts := []string{fmt.Sprint(b.Entry)}
	for _, s := range b.Stms {
		text := ""
		if len(s.Started) > 0 {
			text = fmt.Sprint("started", s.Started)
		}
		for _, inner := range s.Bodies {
			text += "{" + describe(inner) + "}"
		}
		parts = append(parts, text+fmt.Sprint(s.After))
	}
	return strings.Join(append(parts, fmt.Sprint(b.Exit)), "|")
}

func TestOf(t *testing.T) {
	const params = `a_1: block device i32, xs: [2i64]i32 in a_1(0i64; 1i64), b_2: block device i32, c: bool`
	for name, test := range map[string]struct{ body, want string }{
		"a view keeps its block alive": {
			`let v: [1i64]i32 in a_1(1i64; 1i64) = xs[1i64:1i64:1i64]
			 let n: bool = not.bool(c)
			 let x: i32 = v[0i64]
			 yield x`,
			"[2]|[]|[]|[1]|[]",
		},
		"a write is a use, and a result lives to the end": {
			`let unused_3: block device i32 = alloc{count: 2i64}
			 let ys: [2i64]i32 in b_2(0i64; 1i64) = replicate{value: 0i32}
			 yield xs`,
			"[]|[3]|[2]|[1]",
		},
		"each arm frees what dies in the branch": {
			`let r_3: block device i32 = if{cond: c, then: { yield a_1 }, else: { yield b_2 }}
			 yield r_3`,
			"[]|{[2]|[1]}{[1]|[2]}[]|[3]",
		},
		"a branch frees nothing that is needed later": {
			`let x: i32 = if{cond: c, then: { let y: i32 = xs[0i64] yield y }, else: { yield 0i32 }}
			 yield a_1`,
			"[2]|{[]|[]|[]}{[]|[]}[]|[1]",
		},
		"a loop keeps what it reads, but not its initial value": {
			`let r_3: block device i32 = for{init: [b_2], trips: 5i64, index: i: i64, state: [s_4: block device i32], body: {
			   let x: i32 = xs[0i64]
			   let next_5: block device i32 = alloc{count: 2i64}
			   yield next_5
			 }}
			 yield r_3`,
			"[]|started[2]{[4]|[]|[]|[5]}[1]|[3]",
		},
	} {
		prog, err := ir.Parse(fmt.Sprintf(`program{stage: mem, funs: [fun "f" (%s) : () { %s }]}`, params, test.body))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := describe(Of(prog.Funs[0])); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
