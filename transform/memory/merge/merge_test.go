package merge

import (
	"errors"
	"fmt"
	"testing"

	"github.com/futhgo/futhgo/analysis/interference"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/interp"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/passtest"
	"github.com/futhgo/futhgo/transform/memory/arena"
	"github.com/futhgo/futhgo/transform/memory/expand"
	"github.com/futhgo/futhgo/transform/memory/explicitallocations"
)

func TestThreads(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }

// inGroup is a program whose group starts from a row xs of 8 i64, and yields the i64 y.
func inGroup(code string) string {
	return `fun "main" () : (r: [2i64]i64) {
		let ys: [2i64]i64 = segMap{group: group{name: "k", size: 3i64}, space: [g: i64 < 2i64], body: {
			let xs: [8i64]i64 = iota{start: g, stride: 3i64} ` + code + ` yield y }}
		yield ys }`
}

// mapped binds a row to the values v of a body that has the index i.
func mapped(row, elem, body string) string {
	return fmt.Sprintf(" let %s: [8i64]%s = segMap{space: [i: i64 < 8i64], body: { %s yield v }} ", row, elem, body)
}

const (
	backwards = "let j: i64 = sub.i64(7i64, i) let v: i64 = %s[j]"
	increment = "let x: i64 = xs[i] let v: i64 = add.i64(x, 1i64)"
)

func TestGroups(t *testing.T) {
	for _, c := range []struct {
		name, code string
		bytes      int64
	}{
		{"a chain needs two rows", mapped("a", "i64", fmt.Sprintf(backwards, "xs")) + mapped("b", "i64", fmt.Sprintf(backwards, "a")) +
			mapped("c", "i64", fmt.Sprintf(backwards, "b")) + "let y: i64 = c[1i64]", 128},
		{"two narrow rows take a wide one's place", `let last: i64 = xs[7i64] let first: i32 = convert{value: last}
			let a: [8i64]i32 = iota{start: first, stride: 1i32} let b: [8i64]i32 = replicate{value: 2i32}
			let p: i32 = a[1i64] let q: i32 = b[1i64] let s: i32 = add.i32(p, q) let y: i64 = convert{value: s}`, 64},
		{"a map overwrites its input", mapped("a", "i64", increment) + "let y: i64 = a[1i64]", 64},
		{"also with another type", mapped("a", "f64", "let x: i64 = xs[i] let v: f64 = convert{value: x}") +
			"let e: f64 = a[1i64] let y: i64 = convert{value: e}", 64},
		{"a scan overwrites its input", `let a: [8i64]i64 = segScan{ops: [operator{neutral: [0i64], left: [p: i64], right: [q: i64], body: {
			let s: i64 = add.i64(p, q) yield s }}], space: [i: i64 < 8i64], body: { let x: i64 = xs[i] yield x }} let y: i64 = a[7i64]`, 64},
		{"not an input that lives on", mapped("a", "i64", increment) + "let k: i64 = a[0i64] let y: i64 = xs[k]", 128},
		{"not one that others read", mapped("a", "i64", "let x: i64 = xs[i] let z: i64 = xs[0i64] let v: i64 = add.i64(x, z)") + "let y: i64 = a[1i64]", 128},
		{"not one read through a reversed view", "let view: [8i64]i64 = xs[7i64:8i64:-1i64]" + mapped("a", "i64", "let v: i64 = view[i]") + "let y: i64 = a[1i64]", 128},
		{"not a wider one", mapped("a", "i32", "let x: i64 = xs[i] let v: i32 = convert{value: x}") + "let e: i32 = a[1i64] let y: i64 = convert{value: e}", 96},
		{"not one that the next round reads", "let y: i64 = for{init: [0i64], trips: 2i64, index: t: i64, state: [s: i64], body: {" +
			mapped("a", "i64", increment) + "let e: i64 = a[1i64] yield e }}", 128},
		{"only one of two results", `let a: [8i64]i64, b: [8i64]i64 = segMap{space: [i: i64 < 8i64], body: { ` + increment + ` yield v, x }}
			let p: i64 = a[1i64] let q: i64 = b[1i64] let y: i64 = mul.i64(p, q)`, 128},
	} {
		t.Run(c.name, func(t *testing.T) {
			merged := passtest.Compare(t, passtest.Parse(t, inGroup(c.code), ir.GPU), explicitallocations.Pass, arena.Pass, Pass, expand.Pass)
			var bytes int64
			w := ir.Walker{OnArena: func(e *ir.Arena) bool { bytes += e.Pack(nil).Total; return false }}
			if w.Program(merged); bytes != c.bytes {
				t.Errorf("%d bytes, want %d:\n%s", bytes, c.bytes, ir.Print(merged))
			}
		})
	}
}

// A wrong merge is well formed, so only running it can tell.
func TestTheInterpreterCatchesABrokenGraph(t *testing.T) {
	withoutEdges := func(body *ir.Body, space ir.Space) *interference.Graph {
		graph := interference.Of(body, space)
		graph.Steps = nil
		for block := range graph.Blocks {
			graph.Steps = append(graph.Steps, interference.Step{During: []int{block}})
		}
		return graph
	}
	for level, text := range map[string]string{
		"group": inGroup(mapped("a", "i64", fmt.Sprintf(backwards, "xs")) + "let y: i64 = a[1i64]"),
		"thread": `fun "main" () : (r: [2i64]i64) { let ys: [2i64]i64 = segMap{space: [g: i64 < 2i64], body: {
			let a: [99i64]i64 = replicate{value: 1i64} let b: [99i64]i64 = replicate{value: 2i64} let y: i64 = a[0i64] yield y }} yield ys }`,
	} {
		ctx := &transform.Context{Verify: check.Program}
		prog := passtest.Parse(t, text, ir.GPU)
		prog.Funs[0].Results, prog.Funs[0].Body.Results = nil, nil
		merged, err := ctx.Run([]transform.Pass{explicitallocations.Pass, arena.Pass, passWith(withoutEdges), expand.Pass}, prog)
		if err != nil {
			t.Fatal(err)
		}
		_, err = interp.New(merged, interp.Options{}).Call(&ir.Entry{Fun: "main"}, nil)
		if _, trapped := errors.AsType[*interp.Trap](err); !trapped {
			t.Errorf("%s: got %v, want a trap", level, err)
		}
	}
}
