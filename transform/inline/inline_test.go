package inline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestInlining(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }

// doubling is a chain of functions that each call the next twice, on a scalar or on
// an array.
func doubling(t testing.TB, depth int, arrays bool) *ir.Program {
	typ, last := "i32", `let y: i32 = mul.i32(x, x) let z: i32 = add.i32(y, 1i32)`
	if arrays {
		typ, last = "[n]i32", `let z: [n]i32 = sweep{axis: i: i64 < n, body: { let v: i32 = x[i] let w: i32 = mul.i32(v, v) yield w }}`
	}
	var text strings.Builder
	fmt.Fprintf(&text, "fun \"f0\" (n: i64, x: %[1]s) : (r: %[1]s) { %[2]s yield z }\n", typ, last)
	for i := range depth {
		fmt.Fprintf(&text, `fun "f%[3]d" (n: i64, x: %[1]s) : (r: %[1]s) {
			let y: %[1]s = call{fun: "f%[2]d", args: [n, x]} let z: %[1]s = call{fun: "f%[2]d", args: [n, y]} yield z }`+"\n", typ, i, i+1)
	}
	prog := passtest.Parse(t, text.String(), ir.SOACs)
	prog.Entries = []*ir.Entry{{Fun: fmt.Sprint("f", depth)}}
	return prog
}

func inlined(t testing.TB, prog *ir.Program, jobs int) *ir.Program {
	result, err := Pass.Run(&transform.Context{Jobs: jobs}, prog)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestDoublingChainStaysSmall(t *testing.T) {
	for arrays, limit := range map[bool]int{false: 10 * scalarGrowth, true: 10 * arrayGrowth} {
		prog := doubling(t, 40, arrays)
		result, size := inlined(t, prog, 1), 0
		w := ir.Walker{OnStm: func(*ir.Stm) bool { size++; return true }}
		if w.Program(result); size > limit || len(result.Funs) > 40 {
			t.Errorf("arrays %v: %d statements in %d functions", arrays, size, len(result.Funs))
		}
		if ir.Print(result) != ir.Print(inlined(t, prog, 8)) {
			t.Errorf("arrays %v: the output depends on the number of jobs", arrays)
		}
	}
}

func TestFunctionsStayForTheirSizeOrTheirKernels(t *testing.T) {
	for _, test := range []struct {
		depth, funs int
		arrays      bool
	}{{8, 1, false}, {10, 2, false}, {5, 1, true}, {6, 2, true}} {
		if got := len(inlined(t, doubling(t, test.depth, test.arrays), 1).Funs); got != test.funs {
			t.Errorf("%+v: %d functions", test, got)
		}
	}
}

func TestScansStayAFunctionOnlyInARaggedNest(t *testing.T) {
	scan := func(result, of string) string {
		return fmt.Sprintf(`let %[1]s: [k]i64 = sweep{scans: [operator{neutral: [0i64], left: [%[1]sa: i64], right: [%[1]sb: i64],
			body: { let %[1]sc: i64 = add.i64(%[1]sa, %[1]sb) yield %[1]sc }}], axis: %[1]sj: i64 < k, body: { let %[1]sx: i64 = %[2]s[%[1]sj] yield %[1]sx }}
			`, result, of)
	}
	for size, funs := range map[string]int{"n": 1, "i": 2} {
		prog := passtest.Parse(t, `fun "sums" (k: i64, xs: [k]i64) : (r: [k]i64) {`+scan("ys", "xs")+scan("zs", "ys")+`yield zs }
fun "main" (n: i64) : (r: [n]i64) { let rs: [n]i64 = sweep{axis: i: i64 < n, body: {`+strings.ReplaceAll(`
				let xs: [SIZE]i64 = replicate{value: i}
				let ys: [SIZE]i64 = call{fun: "sums", args: [SIZE, xs]}
				let zs: [SIZE]i64 = call{fun: "sums", args: [SIZE, ys]}`, "SIZE", size)+`
				let z: i64 = zs[0i64] yield z }} yield rs }`, ir.SOACs)
		prog.Entries = []*ir.Entry{{Fun: "main"}}
		if got := len(inlined(t, prog, 1).Funs); got != funs {
			t.Errorf("rows of size %s: %d functions", size, got)
		}
	}
}

func TestCallCarriesPositionsAndCertificates(t *testing.T) {
	prog := passtest.Parse(t, `fun "first" (n: i64, xs: [n]i32) : (r: i32) { let x: i32 = xs[0i64] from "lib.fut":2:3 yield x }
fun "main" (n: i64, xs: [n]i32, ok: unit) : (r: i32) {
		let x: i32 = call{fun: "first", args: [n, xs]} after [ok] from "main.fut":5:1 yield x }`, ir.SOACs)
	main := *prog.Funs[1]
	call := main.Body.Stms[0]
	b := ir.BuilderFor(&main, nil)
	main.Body = b.Body(func() []ir.Atom {
		Call(b, call, prog.Funs[0])
		return ir.Atoms(call.Results)
	})
	main.Names = b.Names()
	if err := check.Program(&ir.Program{Funs: []*ir.Fun{&main}}); err != nil {
		t.Fatal(err)
	}
	read := main.Body.Stms[0]
	if want := source.At("lib.fut", 2, 3).CalledFrom(source.At("main.fut", 5, 1)); !read.Pos.Equal(want) || !slices.Equal(read.Certs, call.Certs) {
		t.Errorf("the read is %s", ir.PrintWithPositions(read))
	}
}

func BenchmarkDoublingChain(b *testing.B) {
	for _, arrays := range []bool{false, true} {
		prog := doubling(b, 40, arrays)
		b.Run(fmt.Sprint("arrays=", arrays), func(b *testing.B) {
			for b.Loop() {
				inlined(b, prog, 1)
			}
		})
	}
}
