package interp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/interp"
	"github.com/futhgo/futhgo/ir/prim"
)

func load(t testing.TB, stage, text string) *ir.Program {
	if !strings.HasPrefix(text, "program") {
		text = "program{stage: " + stage + ", funs: [" + text + "]}"
	}
	program, err := ir.Parse(text)
	if err == nil {
		err = check.Program(program)
	}
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// TestPrograms reads testdata/STAGE.ir. A case is a line "-- NAME", lines "--> TEXT"
// that the output must hold, and a program or its functions. The output is what
// "main" traces and then its error, and must not depend on the order of iterations.
func TestPrograms(t *testing.T) {
	for _, stage := range []string{"soacs", "gpu", "mem"} {
		data, err := os.ReadFile(filepath.Join("testdata", stage+".ir"))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range strings.Split("\n"+string(data), "\n-- ")[1:] {
			title, text, _ := strings.Cut(c, "\n")
			var wants []string
			for strings.HasPrefix(text, "--> ") {
				var want string
				want, text, _ = strings.Cut(text[len("--> "):], "\n")
				wants = append(wants, want)
			}
			t.Run(stage+"/"+title, func(t *testing.T) {
				for _, backwards := range []bool{false, true} {
					var out strings.Builder
					options := interp.Options{Backwards: backwards, Trace: &out, MaxDepth: 1000, Tunables: map[string]int64{"set": 7}}
					_, err := interp.New(load(t, stage, text), options).Call(&ir.Entry{Fun: "main"}, nil)
					got := strings.Split(strings.TrimSpace(fmt.Sprint(out.String(), err)), "\n")
					if err == nil {
						got = got[:len(got)-1]
					}
					if len(got) != len(wants) {
						t.Fatalf("backwards %v: got %q", backwards, got)
					}
					for i, want := range wants {
						if !strings.Contains(got[i], want) {
							t.Errorf("backwards %v: got %s, want %s", backwards, got[i], want)
						}
					}
				}
			})
		}
	}
}

func TestValuesCrossTheEntryPoint(t *testing.T) {
	for stage, text := range map[string]string{
		"soacs": `fun "main" (n: i64, *a: [n]u8, x: u8) : (m: i64, r: [m]u8, y: u8) {
			let b: [n]u8 = update{array: a, slice: [1i64], value: x} yield n, b, x }`,
		"mem": `fun "main" (n: i64, k: block device u8, *a: [n]u8 in k(0i64; 1i64), x: u8) : (m: i64, l: block device u8, r: [m]u8 in l(0i64; 1i64), y: u8) {
			let b: [n]u8 in k(0i64; 1i64) = update{array: a, slice: [1i64], value: x} yield n, k, b, x }`,
	} {
		machine, entry := interp.New(load(t, stage, text), interp.Options{}), &ir.Entry{Fun: "main"}
		args := []interp.Value{{Elem: prim.U8, Shape: []int64{2}, Data: []byte{1, 2}}, {Elem: prim.U8, Data: []byte{9}}}
		if _, err := machine.Call(entry, args[:1]); err == nil {
			t.Errorf("%s: a missing argument went unnoticed", stage)
		}
		results, err := machine.Call(entry, args)
		if got, want := fmt.Sprintf("%v %v %d", results, err, args[0].Data), "[{u8 [2] [1 9]} {u8 [] [9]}] <nil> [1 2]"; got != want {
			t.Errorf("%s: got %s, want %s", stage, got, want)
		}
	}
}

const sumOfSquares = `fun "main" (n: i64) : (r: i64) {
	let sum: i64 = sweep{reduces: [operator{neutral: [0i64], left: [a: i64], right: [b: i64], body: { let c: i64 = add.i64(a, b) yield c }}],
		axis: i: i64 < n, body: { let square: i64 = mul.i64(i, i) yield square }}
	yield sum }`

func sumSquares(t testing.TB, machine *interp.Machine, n int) {
	size := interp.Value{Elem: prim.I64, Data: prim.IntValue(prim.I64, int64(n)).Append(nil)}
	if _, err := machine.Call(&ir.Entry{Fun: "main"}, []interp.Value{size}); err != nil {
		t.Fatal(err)
	}
}

func TestScalarStatementsAllocateNothing(t *testing.T) {
	machine := interp.New(load(t, "soacs", sumOfSquares), interp.Options{})
	if n := testing.AllocsPerRun(1, func() { sumSquares(t, machine, 10_000) }); n > 50 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkReduction(b *testing.B) {
	sumSquares(b, interp.New(load(b, "soacs", sumOfSquares), interp.Options{}), b.N)
}
