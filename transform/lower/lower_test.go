package lower_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/imp"
	impcheck "github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/lower"
)

// These tests look at the code. The programs in driver/testdata run it.

// parse checks all but the entry points, which are here only to be roots.
func parse(t *testing.T, text string) *ir.Program {
	t.Helper()
	prog, err := ir.Parse(text)
	if err == nil {
		funs := *prog
		funs.Entries = nil
		err = check.Program(&funs)
	}
	if err != nil {
		t.Fatal(err)
	}
	return prog
}

func lowered(t *testing.T, text string, jobs int) *imp.Program {
	t.Helper()
	prog, _, err := lower.Program(&transform.Context{Jobs: jobs}, parse(t, text))
	if err == nil {
		err = impcheck.Program(prog)
	}
	if err != nil {
		t.Fatal(err)
	}
	return prog
}

// program makes each function, named f0, f1 and so on, an entry point.
func program(funs ...string) string {
	var entries []string
	for i, fun := range funs {
		funs[i] = fmt.Sprintf(`fun "f%d" %s`, i, fun)
		entries = append(entries, fmt.Sprintf(`entry{fun: "f%d", signature: signature{name: "f%[1]d"}}`, i))
	}
	return fmt.Sprintf("program{stage: mem, funs: [%s], entries: [%s]}", strings.Join(funs, ", "), strings.Join(entries, ", "))
}

// copying is a function that copies a view with these strides to a row-major array.
func copying(elem, strides string) string {
	return fmt.Sprintf(`(k: i64, m: i64, n: i64, a: block device %s, xs: [k][m][n]%[1]s in a(0i64; %s)) : () {
		let b: block device %[1]s = alloc{count: k*m*n}
		let ys: [k][m][n]%[1]s in b(0i64; m*n, n, 1i64) = manifest{array: xs}
		yield }`, elem, strides)
}

func kernelNames(prog *imp.Program) (names []string) {
	for _, kernel := range prog.Kernels {
		names = append(names, kernel.Name)
	}
	return names
}

func TestLayoutsChooseTheCopy(t *testing.T) {
	for strides, want := range map[string]string{
		"m*n, n, 1i64":           "",
		"m*n, 1i64, m":           "builtin_transpose_32bit_cpu builtin_transpose_32bit builtin_copy_32bit_3d",
		"1i64, k*n, k":           "builtin_transpose_32bit_cpu builtin_transpose_32bit builtin_copy_32bit_3d",
		"2i64*m*n, 2i64*n, 2i64": "builtin_copy_32bit_1d",
		"0i64, n, 1i64":          "builtin_copy_32bit_2d",
		"0i64, 1i64, 0i64":       "builtin_copy_32bit_3d",
		"n, k*n, 1i64":           "builtin_copy_32bit_3d",
	} {
		prog := lowered(t, program(copying("f32", strides), copying("i32", strides)), 1)
		if got := strings.Join(kernelNames(prog), " "); got != want {
			t.Errorf("strides %s: got kernels %q, want %q", strides, got, want)
		}
	}
	if prog := lowered(t, program(copying("unit", "m*n, 1i64, m")), 1); len(prog.Kernels) > 0 {
		t.Errorf("units are copied by %v", kernelNames(prog))
	}
}

// checked is code that binds x after an assertion with this message.
func checked(message, value string) string {
	return fmt.Sprintf(`let ok_%[1]s: bool = lt.i64(%[2]s, n)
		let c_%[1]s: unit = assert{cond: ok_%[1]s, message: %[1]q}
		let x_%[1]s: i64 = add.i64(%[2]s, 1i64) after [c_%[1]s]`, message, value)
}

// bodyMark is a constant that only the bodies of everyKernel have.
const bodyMark = "4321i64"

// everyKernel has a function for each construct, whose body and operator may fail.
func everyKernel() string {
	operator := `operator{neutral: [0i64], commutative: true, left: [l: i64], right: [r: i64], body: {` +
		checked("operator", "l") + ` let sum: i64 = add.i64(x_operator, r) yield sum }}`
	start := `(n: i64) : () { let m: block device i64 = alloc{count: n} `
	body := `body: {` + `let marked: i64 = xor.i64(i, ` + bodyMark + `) ` + checked("body", "marked") + ` yield `
	return program(
		start+`let ys: [n]i64 in m(0i64; 1i64) = segMap{space: [i: i64 < n], `+body+`x_body }} yield }`,
		start+`let ys: [n]i64 in m(0i64; 1i64) = segReduce{ops: [`+operator+`], space: [s: i64 < n, i: i64 < n], `+body+`x_body }} yield }`,
		start+`let ys: [n]i64 in m(0i64; 1i64) = segScan{ops: [`+operator+`], space: [i: i64 < n], `+body+`x_body }} yield }`,
		start+`let xs: [n]i64 in m(0i64; 1i64) = replicate{value: 0i64}
			let ys: [n]i64 in m(0i64; 1i64) = segHist{targets: [target{dests: [xs], rank: 1, combine: `+operator+`}],
				space: [i: i64 < n], `+body+`i, x_body }} yield }`,
	)
}

// A thread that returned would leave the others at a barrier.
func TestKernelsAreDeviceCodeThatNeverReturns(t *testing.T) {
	for _, kernel := range lowered(t, everyKernel(), 1).Kernels {
		returns := imp.Walker{OnReturn: func(*imp.Return) bool {
			t.Errorf("%s returns", kernel.Name)
			return false
		}}
		returns.Kernel(kernel)
		if problem := imp.Illegal(kernel, imp.OnDevice); problem != "" {
			t.Errorf("%s: %s", kernel.Name, problem)
		}
	}
}

func TestEqualKernelsArePrintedOnce(t *testing.T) {
	fill := func(value string) string {
		return `(n: i64) : () { let m: block device i64 = alloc{count: n}
			let ys: [n]i64 in m(0i64; 1i64) = segMap{space: [i: i64 < n], body: { let x: i64 = xor.i64(i, ` + value + `) yield x }} yield }`
	}
	prog := lowered(t, program(fill(bodyMark), fill("7i64"), fill(bodyMark)), 1)
	text := imp.Print(prog)
	if k := prog.Kernels; k[1].SameAs != "" || k[2].SameAs != k[0].Name || strings.Count(text, bodyMark) != 1 {
		t.Errorf("the program is\n%s", text)
	}
	if read, err := imp.Parse(text); err != nil || !imp.Equal(read, prog) {
		t.Errorf("the text reads as another program, or gives the error %v", err)
	}
}

func TestEachStrategyWritesABodyOnce(t *testing.T) {
	const ofMap, ofReduce, ofScan, ofHistogram = 1, 1, 3, 2
	bodies := strings.Count(imp.Print(lowered(t, everyKernel(), 1)), bodyMark)
	if bodies != ofMap+ofReduce+ofScan+ofHistogram {
		t.Errorf("the bodies of 4 constructs are written %d times", bodies)
	}
}

func TestOutputIgnoresTheNumberOfJobs(t *testing.T) {
	want := imp.Print(lowered(t, everyKernel(), 1))
	for range 10 {
		if got := imp.Print(lowered(t, everyKernel(), 8)); got != want {
			t.Fatalf("with 8 jobs:\n%s\nwith one:\n%s", got, want)
		}
	}
}

func TestKernelNamesAreDistinctIdentifiers(t *testing.T) {
	text := strings.NewReplacer(`"f0"`, `"a'"`, `"f1"`, `"a_"`, `"f2"`, `"a__2"`, `"f3"`, `"1.b"`).Replace(everyKernel())
	got := kernelNames(lowered(t, text, 1))
	for _, want := range []string{"a__map_1", "a__2_reduce_1", "a__2_reduce_1_final", "a__2_2_scan_1", "f1_b_hist_1"} {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not among %v", want, got)
		}
	}
}

func TestAHistogramFillsItsTargetUnlessThatIsReadFirst(t *testing.T) {
	for between, wantFill := range map[string]bool{
		`let k: i64 = add.i64(n, 1i64)`: false,
		`let k: i64 = xs[0i64]`:         true,
		`let b: block device i64 = alloc{count: n} let copies: [1i64][n]i64 in b(0i64; n, 1i64) = replicate{value: xs}`: true,
	} {
		prog := lowered(t, program(`(n: i64) : () { let m: block device i64 = alloc{count: n}
			let xs: [n]i64 in m(0i64; 1i64) = replicate{value: 7i64} `+between+`
			let ys: [n]i64 in m(0i64; 1i64) = segHist{targets: [target{dests: [xs], rank: 1, combine: operator{neutral: [0i64],
				commutative: true, left: [l: i64], right: [r: i64], body: { let sum: i64 = add.i64(l, r) yield sum }}}],
				space: [i: i64 < n], body: { yield i, i }} yield }`), 1)
		fills := slices.ContainsFunc(prog.Funs[0].Body, func(stmt imp.Stmt) bool {
			call, ok := stmt.(*imp.Call)
			return ok && strings.Contains(call.Fun, "fill")
		})
		if fills != wantFill {
			t.Errorf("with %s, an unconditional fill is %v", between, fills)
		}
	}
}
