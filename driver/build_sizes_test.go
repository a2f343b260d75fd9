package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/imp"
)

// lines repeats a format, in which %[1]d counts from zero, and %[2]d is a scrambling of that below 1,009.
func lines(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+" -- %[1]d %[2]d\n", i, i*i*31%1009)
	}
	return b.String()
}

// doubling defines f0 to fn, each of which calls the one before twice. The format names those %[1]d and %[2]d.
func doubling(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i+1, i)
	}
	return b.String()
}

func updates(n int) string {
	return "def f (xs: []i64) (x: i64) = let a = replicate 32 x let k = i64.min 32 (i64.abs x / 20)\n" +
		lines(n, "let a[(x + %[1]d) & 31] = a[%[2]d & 31] + a[k] * %[1]d") + "let last = a[1] * 3 let a[2] = last + a[k] in i64.sum (map (+ last) a)"
}

// longPrograms define f, which main maps over its input. From one length to the other, the
// counts that are named as level must stay about the same, and no other may outgrow the source.
var longPrograms = []struct {
	name        string
	short, long int
	level       string
	// failing, unless empty, is an input and the message that it must give.
	failing string
	define  func(n int) string
}{
	{name: "dense_match", short: 100, long: 400, level: "inlined depth", define: func(n int) string {
		return "def f (xs: []i64) (x: i64) : i64 = match x\n" + lines(n, "case %[1]d -> %[2]d") + "case _ -> -1"
	}},
	{name: "sparse_match_of_tuples", short: 100, long: 400, level: "inlined depth", define: func(n int) string {
		return "#[noinline] def g (x: i16) : (i64, f32, bool) = match x\n" + lines(n, "case -%[1]d -> (%[2]d, %[1]d.5, true) case %[1]d7 -> (1, 2, false)") +
			"case _ -> (0, 0, false)\ndef f (xs: []i64) (x: i64) = let (a, b, c) = g (i16.i64 x) in a + i64.f32 b + i64.bool c + (g (i16.i64 xs[0])).0"
	}},
	{name: "match_on_pairs", short: 100, long: 400, level: "inlined depth", define: func(n int) string {
		return "def f (xs: []i64) (x: i64) : i64 = match (x % 3 == 1, x / 2)\n" + lines(n, "case (true, %[1]d) -> x * %[2]d + 1") +
			"case (_, 2) -> x case (false, _) -> 5 case _ -> 6"
	}},
	{name: "thresholds", short: 100, long: 400, level: "inlined depth", define: func(n int) string {
		return "def f (xs: []i64) (x: i64) : i64 = let y = if x == 3 then f32.nan else f32.i64 x / 2 in\n" + lines(n, "if y < %[1]d - 2 then %[2]d else") + "-1"
	}},
	{name: "match_of_rows", short: 100, long: 400, level: "inlined depth", define: func(n int) string {
		return "def row (x: i64) : [3]i64 = match x\n" + lines(n, "case %[1]d -> [%[2]d, 1, %[1]d]") + "case _ -> [7, 8, 9]\ndef f (xs: []i64) (x: i64) = (row x)[x % 3]"
	}},
	{name: "interpreter", short: 40, long: 160, level: "depth", failing: `[0i64, 3] } error: Index \[[23]\] out`, define: func(n int) string {
		return "def f (xs: []i64) (x: i64) = loop s = x for op in xs do match op\n" + lines(n, "case %[1]d -> s * 3 + xs[(s + %[1]d) & 3]") + "case _ -> s"
	}},
	{name: "computed_tests", short: 50, long: 200, level: "depth", define: func(n int) string {
		return "def f (xs: []i64) (x: i64) : i64 =\n" + lines(n, "if (x * %[2]d + %[1]d) & 31 == 7 then %[1]d else") + "-1"
	}},
	{name: "updated_literal", short: 100, long: 400, level: "inlined", define: func(n int) string {
		return "def f (xs: []i64) (x: i64) = let a = [\n" + lines(n, "%[2]d,") + "0] let a[x % 50] = x in a[x * x % 50]"
	}},
	{name: "updates", short: 110, long: 440, level: "kernels private", failing: `[0i64, 1, 1000] } error: Index \[32\] out`, define: updates},
	{name: "updates_in_a_group", short: 15, long: 60, level: "kernels barriers", failing: `[0i64, 1, 1000] } error: Index \[32\] out`, define: updates},
	{name: "checks", short: 300, long: 1200, level: "depth longest", failing: `[0i64, 1] } error: Index \[[23]\] out`, define: func(n int) string {
		return "def f (xs: []i64) (x: i64) =\n" + lines(n, "let x = x * 3 + xs[(x + %[1]d) & 3]") + "in x"
	}},
	{name: "call_tree", short: 12, long: 14, level: "inlined", define: func(n int) string {
		return "def f0 (x: i64) = (x ^ (x >> 7)) * 1000003\n" + doubling(n, "def f%[1]d (x: i64) = f%[2]d (f%[2]d x + %[1]d) ^ x") +
			fmt.Sprintf("def f (xs: []i64) (x: i64) = f%d x", n)
	}},
	{name: "call_tree_with_loops_and_arrays", short: 7, long: 9, level: "inlined", failing: `[0i64, 1] } error: Index \[[23]\] out`, define: func(n int) string {
		return "#[noinline] def f0 (xs: []i64) (a: *[4]i64) (k: i64) : *[4]i64 = a with [k & 3] = a[(k + 1) & 3] * 5 + xs[a[0] & 3] + 1\n" +
			doubling(n, "#[noinline] def f%[1]d (xs: []i64) (a: *[4]i64) (k: i64) : *[4]i64 =\n"+
				"let a = loop a for j < k & 1 do f%[2]d xs a (k + j + %[1]d) in if a[1] %% 8 == 3 then a else f%[2]d xs a (k * 3)") +
			fmt.Sprintf("def f (xs: []i64) (x: i64) = (f%d xs [x, 2, 3, 4] x)[x & 3]", n)
	}},
	// The callee is too long for LLVM to inline, which PoCL gets wrong if it is static.
	{name: "long_callee_on_shared_memory", short: 60, long: 240, level: "barriers", define: func(n int) string {
		return "#[noinline] def g (row: []i64) (x: i64) =\n" + lines(n, "let x = x * 3 + row[(x + %[1]d) %% length row]") +
			"in x\ndef f (xs: []i64) (x: i64) = let row = scan (+) 0 (map (* x) (iota 50)) in i64.sum (map (\\y -> g row (g row y)) row)"
	}},
	{name: "library_calls", short: 30, long: 120, define: func(n int) string {
		return "def f (xs: []i64) (x: i64) = let s = 0f64\n" + lines(n, "let s = s + f64.sin (f64.i64 x * %[2]d + s / 64)") + "in i64.f64 (s * 16 + 0.25)"
	}},
}

func writeLongProgram(t *testing.T, definitions, failing string) string {
	source := "-- ==\n-- input { [0i64, 1, 2, 3, 4, -1, -40, 7, 17, 39, 97, 99, 100, 198, 397] } auto output\n"
	if failing != "" {
		source += "-- input { " + failing + "\n"
	}
	path := filepath.Join(t.TempDir(), "long.fut")
	if err := os.WriteFile(path, []byte(source+"\n"+definitions+"\ndef main (xs: []i64) = map (f xs) xs\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestBuildSizes measures what a driver is given, since its time follows from that.
func TestBuildSizes(t *testing.T) {
	t.Parallel()
	for _, p := range longPrograms {
		t.Run(p.name, func(t *testing.T) {
			short, long := buildSizes(t, writeLongProgram(t, p.define(p.short), "")), buildSizes(t, writeLongProgram(t, p.define(p.long), ""))
			t.Log(short, long)
			for name, count := range long {
				most := short[name]*5 + 4
				if strings.Contains(p.level, name) {
					most = short[name]*3/2 + 2
				}
				if count > most {
					t.Errorf("%s goes from %d to %d", name, short[name], count)
				}
			}
			if long["depth"] > 30 || long["inlined"] > 60_000 {
				t.Errorf("branches and loops nest %d deep, and a kernel inlines to %d nodes", long["depth"], long["inlined"])
			}
		})
	}
}

func TestLongProgramsOnDevices(t *testing.T) {
	var paths, withGroups []string
	for _, p := range longPrograms {
		if paths = append(paths, writeLongProgram(t, p.define(p.short), p.failing)); strings.Contains(p.level, "barriers") {
			withGroups = append(withGroups, paths[len(paths)-1])
		}
	}
	for _, api := range []string{"vulkan", "opencl"} {
		testPrograms(t, paths, host.PreferOuter, []string{"FUTHGO_VULKAN_VALIDATE=1"}, "--backend", api)
		testPrograms(t, withGroups, host.PreferIntra, []string{"FUTHGO_VULKAN_VALIDATE=1"}, "--backend", api)
	}
	testPrograms(t, withGroups, host.PreferIntra, oclgrindEnvironment(t), "--backend", "opencl", "--device", "Oclgrind")
}

// buildSizes returns the number of a program's kernels, and the largest among them of some counts.
func buildSizes(t *testing.T, path string) map[string]int {
	program, _, err := pipeline.Load(path, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := pipeline.Compile(program, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	sizes := map[string]int{"kernels": len(compiled.Kernels)}
	note := func(name string, count int) { sizes[name] = max(sizes[name], count) }
	for _, kernel := range compiled.Kernels {
		inlining := specialiseWith(t, compiled, kernel, backend.Workarounds{InlineLimit: backend.InlineLimitOnCPU})
		inlined := map[string]int{}
		for _, fun := range inlining.Funs {
			inlined[fun.Name] = countNodes(fun.Body, inlined)
		}
		note("inlined", countNodes(inlining.Kernel.Body, inlined))
		note("depth", depthOf(inlining.Kernel.Body))
		barriers, private, variables := 0, 0, inlining.Kernel.Variables()
		w := imp.Walker{
			OnBarrier: func(*imp.Barrier) bool { barriers++; return false },
			OnAddress: func(a imp.Address) bool {
				if variables[a.Block].Space == imp.Private {
					private++
				}
				return true
			},
		}
		w.StmtList(inlining.Kernel.Body)
		note("barriers", barriers)
		note("private", private)

		outlining := specialiseWith(t, compiled, kernel, backend.Workarounds{OutlineLimit: backend.OutlineLimit})
		note("longest", countNodes(outlining.Kernel.Body, nil))
		for _, fun := range outlining.Funs {
			note("longest", countNodes(fun.Body, nil))
		}
	}
	return sizes
}

func specialiseWith(t *testing.T, program *imp.Program, kernel *imp.Kernel, workarounds backend.Workarounds) *backend.Specialised {
	info := devices.APIs("vulkan")[0].Generic()
	info.Workarounds = workarounds
	var statics []int64
	for _, static := range kernel.Statics {
		statics = append(statics, static.Typical)
	}
	specialised, err := backend.Specialise(program, kernel, info, 64, statics)
	if err == nil {
		err = specialised.Verify(info)
	}
	if err != nil {
		t.Fatal(err)
	}
	return specialised
}

// countNodes counts statements and operators, given how many a call of each function adds.
func countNodes(body []imp.Stmt, perCall map[string]int) (count int) {
	w := imp.Walker{
		OnStmt:  func(imp.Stmt) bool { count++; return true },
		OnApply: func(*imp.Apply) bool { count++; return true },
		OnCall:  func(s *imp.Call) bool { count += perCall[s.Fun]; return true },
	}
	w.StmtList(body)
	return count
}

func depthOf(body []imp.Stmt) (depth int) {
	for _, stmt := range body {
		imp.MapBodies(stmt, func(inner []imp.Stmt) []imp.Stmt { depth = max(depth, 1+depthOf(inner)); return inner })
	}
	return depth
}
