package backend_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// gpu has no f64, no 16-bit integers and no operator beyond the core.
var gpu = backend.Info{Name: "small", Workarounds: backend.Workarounds{PredicateBarriers: true}, Features: backend.Features{Int8: true, Int64: true}}

func specialise(t *testing.T, text string) (*backend.Specialised, error) {
	t.Helper()
	prog, err := imp.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	kernel := prog.Kernels[0]
	kernel.Pos = source.At("model.fut", 12, 3)
	var statics []int64
	for _, static := range kernel.Statics {
		statics = append(statics, static.Typical)
	}
	before := imp.Print(prog)
	specialised, err := backend.Specialise(prog, kernel, gpu, 32, statics)
	if imp.Print(prog) != before {
		t.Error("the input was changed")
	}
	if err == nil {
		err = specialised.Verify(gpu)
	}
	return specialised, err
}

// TestRewrites shows the form of the output. The contract suite runs it.
func TestRewrites(t *testing.T) {
	inputs, err := filepath.Glob("testdata/*.imp")
	if err != nil || len(inputs) == 0 {
		t.Fatal("no inputs: ", err)
	}
	for _, input := range inputs {
		t.Run(filepath.Base(input), func(t *testing.T) {
			text, err := os.ReadFile(input)
			if err != nil {
				t.Fatal(err)
			}
			specialised, err := specialise(t, string(text))
			if err != nil {
				t.Fatal(err)
			}
			got := imp.Print(&imp.Program{Kernels: []*imp.Kernel{specialised.Kernel}, DeviceFuns: specialised.Funs})
			golden := strings.TrimSuffix(input, ".imp") + ".want"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(golden); err != nil || got != string(want) {
				t.Errorf("the output is not %s (%v):\n%s", golden, err, got)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const out = `params: [decl{name: out, space: device}, decl{name: n, type: i64}], `
	for _, test := range []struct{ kernel, funs, want string }{
		{kernel: `body: [store{to: address{block: out, type: f64, index: n}, value: 1.0f64}]`, want: `needs 64-bit floats (f64), which the device "small" does not have`},
		{kernel: `body: [atomic{op: atomicAdd, at: address{block: out, type: i64, index: n}, value: n}]`, want: "needs 64-bit atomics"},
		{kernel: `body: [call{fun: "f"}]`, want: "the program has no device function f"},
		{kernel: `body: [call{fun: "f"}]`, funs: `fun{name: "f", body: [call{fun: "f"}]}`, want: "the function f is recursive"},
		{
			kernel: `locals: [decl{name: s, hint: "rows", type: i64, space: shared, count: n}], body: [store{to: address{block: s, type: i64, index: n}, value: n}]`,
			want:   `the size of the block "rows" is not a constant`,
		},
	} {
		_, err := specialise(t, `program{kernels: [kernel{name: "k", `+out+test.kernel+`}], deviceFuns: [`+test.funs+`]}`)
		if want := "model.fut:12:3: kernel k: " + test.want; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Many GPUs lack f64, and all of f32 and f16 must work on them.
func TestNarrowFloatsNeedNoF64(t *testing.T) {
	for _, typ := range []prim.Type{prim.F16, prim.F32} {
		for _, op := range prim.Ops() {
			if !op.Accepts(typ) {
				continue
			}
			var params, args []string
			for i := range op.Arity() {
				params = append(params, fmt.Sprintf("decl{name: arg%d, type: %v}", i, op.Operand(typ, i)))
				args = append(args, fmt.Sprint("arg", i))
			}
			_, err := specialise(t, fmt.Sprintf(
				`program{kernels: [kernel{name: "k", params: [%s], locals: [decl{name: r, type: %v}], body: [assign{var: r, value: %v.%v(%s)}]}]}`,
				strings.Join(params, ", "), op.Result(typ), op, typ, strings.Join(args, ", ")))
			if err != nil {
				t.Errorf("%v on %v: %v", op, typ, err)
			}
		}
	}
}

// The second device answers as the first does, and the third does not.
func TestOneSpecialiserForSeveralDevices(t *testing.T) {
	prog, err := imp.Parse(`program{kernels: [kernel{name: "k", params: [decl{name: out, space: device}, decl{name: n, type: i64}], body: [
		store{to: address{block: out, type: i64, index: n}, value: query{property: lockStep}}]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	args := []backend.Arg{{}, {Bits: 3}}
	shared := backend.SpecialiserFor(prog, prog.Kernels[0], 32, nil, 1, args)
	for _, lockStep := range []int64{32, 32, 64} {
		info := gpu
		info.LockStep = lockStep
		got, err := shared(info)
		if err != nil {
			t.Fatal(err)
		}
		if text := imp.Print(&imp.Program{Kernels: []*imp.Kernel{got.Kernel}}); !strings.Contains(text, fmt.Sprintf("value: %di64", lockStep)) {
			t.Errorf("for %d threads in lock step:\n%s", lockStep, text)
		}
	}
}

func TestDoublesGetAllLanesOnlyInLoops(t *testing.T) {
	const step = `assign{var: x, value: mul.f64(x, x)}`
	for code, want := range map[string]int64{step: 8, `for{var: j, from: 0i32, to: n, step: 1i32, body: [` + step + `]}`: 16} {
		prog, err := imp.Parse(`program{kernels: [kernel{name: "k", params: [decl{name: xs, space: device}, decl{name: n, type: i32}],
			locals: [decl{name: i, type: i32}, decl{name: j, type: i32}, decl{name: x, type: f64}], body: [
			for{var: i, from: 0i32, to: n, step: 1i32, independent: true, body: [
				assign{var: x, value: load{from: address{block: xs, type: f64, index: i}}}, ` + code + `,
				store{to: address{block: xs, type: f64, index: i}, value: x}]}]}]}`)
		if err != nil {
			t.Fatal(err)
		}
		got, err := backend.Specialise(prog, prog.Kernels[0], backend.Info{Lanes: 16, Features: backend.Features{Float64: true}}, 1, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got.Lanes != want {
			t.Errorf("%s has %d lanes, want %d", code, got.Lanes, want)
		}
	}
}
