package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
)

// series is a program of any length: first, then link once for each number @ from
// one up, in which < is the number before, and then last with the final @.
type series struct{ name, first, link, last string }

func (s series) write(t testing.TB, length int) (path string) {
	numbered := func(text string, i int) string {
		return strings.NewReplacer("@", fmt.Sprint(i), "<<", "<", "<", fmt.Sprint(i-1)).Replace(text) + "\n"
	}
	var text strings.Builder
	text.WriteString(numbered(s.first, 0))
	for i := range length {
		text.WriteString(numbered(s.link, i+1))
	}
	text.WriteString(numbered(s.last, length))
	path = filepath.Join(t.TempDir(), "main.fut")
	if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

var shapes = []series{
	{"functions", "def f0 (x: i32) (y: i32) = x + y", "def f@ x y = if x > y then x * @ + y else f< y (x - 1)", "def main x = f@ x 3"},
	{"entries", "", "entry f@ (xs: []i32) = map (+ @) xs", ""},
	{"constants", "def c0 = iota 10", "def c@ = map (+ @) c<", "def main (i: i64) = c@[i]"},
	{"checks", "def main (xs: []i32) (x0: i32) =", "let x@ = x< * xs[x< % @] + @", "in x@"},
	{"long_kernel", `def main (xs: []i32) = map (\x0 ->`, "let x@ = x< * xs[x< % @] + @", "in x@) xs"},
	{"branches", "def main (xs: []i32) (x: i32) =", "if x == @ then xs[@] else", "0"},
	{"updates", "def main (x0: *[]i32) =", "let x@ = x< with [<] = x<[@]", "in x@"},
	{"growing_sizes", "def main (x0: []i32) =", "let x@ = x< ++ [@]", "in x@"},
	{"shrinking_sizes", "def main (x0: []i32) =", "let x@ = x<[1:]", "in x@"},
	{"fused_maps", "def main (x0: []i32) =", `let x@ = map (\x -> x * x + @) x<`, "in x@"},
	{"kernels", "def main (x0: []i32) =", "let x@ = let s = i32.sum x< in map (+ s) (scan (+) 0 x<)", "in x@"},
	{"filters", "def main (x0: []i32) =", "let x@ = filter (> @) x<", "in x@"},
	{"loops", "def main (k: i32) (x0: []i32) =", "let x@ = loop a = x< for i << k do map (+ i) a", "in x@"},
}

// doublings would take 2^40 steps at a length of 40, if anything unfolded them.
var doublings = []series{
	{"scalars", "def f0 (x: i32) = x * x + 1", "def f@ x = f< (f< x)", "def main (xs: []i32) = map f@ xs"},
	{"polymorphic", "def f0 'a (x: a, y: a) = (y, x)", "def f@ 'a (p: (a, a)) = f< (f< p)", "def main (x: i32) y = f@ (x, y)"},
	{"higher_order", "def f0 'a g (x: a) : a = g x", "def f@ 'a g (x: a) = f< g (f< g x)", `def main (x: i32) = f@ (\y -> y * x + 1) x`},
	{"point_free", `def f0 = \(x: i32) -> x * x + 1`, "def f@ = f< >-> f<", "def main x = f@ x"},
	{"returned_functions", "def f0 'a (g: a -> a) = g >-> g", "def f@ 'a (g: a -> a) = f< g >-> f< g", `def main (x: i32) = f@ (\y -> y * x + 1) x`},
	{"scans", "def f0 [n] (xs: [n]i32) = scan (+) 0 xs", "def f@ [n] (xs: [n]i32) = f< (f< xs)", "def main xs = f@ xs"},
	{"nested_sums", "def f0 (xs: []i32) x = i32.sum (map (^ x) xs)", "def f@ (xs: []i32) x = f< xs (f< xs x)", "def main xs = map (f@ xs) xs"},
	{"asked_inline", "def f0 (x: i32) = x * x + 1", "#[inline] def f@ x = f< (f< x)", "def main x = f@ x"},
	{"sizes", "def main (x0: []i32) =", "let x@ = x< ++ x<", "in x@"},
}

func compile(t testing.TB, path string) *imp.Program {
	options := Options{Jobs: 1}
	program, _, err := Load(path, options)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := Compile(program, options)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// allocated stands in for compile time, and does not depend on the machine.
func allocated(t *testing.T, path string) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	compile(t, path)
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestWorkGrowsLinearly(t *testing.T) {
	for _, s := range shapes {
		if ratio := allocated(t, s.write(t, 200)) / allocated(t, s.write(t, 20)); ratio > 15 {
			t.Errorf("%s: ten times the program allocates %.1f times as much", s.name, ratio)
		}
	}
}

func TestDoublingIsNotUnfolded(t *testing.T) {
	for _, s := range doublings {
		if ratio := allocated(t, s.write(t, 40)) / allocated(t, s.write(t, 20)); ratio > 8 {
			t.Errorf("%s: twice the depth allocates %.1f times as much", s.name, ratio)
		}
	}
}

// helpers are chains of functions with kernels that each call the next twice, under a map.
var helpers = []series{
	{"regular", "def f0 [n] (xs: [n]i32) = scan (+) 0 xs", "def f@ [n] (xs: [n]i32) = f< (map (+ @) (f< xs))", "def main (xss: [][]i32) = map f@ xss"},
	{"ragged", "def f0 [n] (xs: [n]i64) = scan (+) 0 xs", "def f@ [n] (xs: [n]i64) = f< (map (+ @) (f< xs))", "def main ns = map (\\n -> i64.sum (f@ (iota n))) ns"},
	{"filters", "def f0 (xs: []i32) = filter (> 0) xs", "def f@ (xs: []i32) = f< (xs ++ f< xs)", "def main (xss: [][]i32) = map (\\xs -> length (f@ xs)) xss"},
	{"in_loops", "def f0 [n] (xs: [n]i64) = scan (+) 0 xs", "def f@ [n] (xs: [n]i64) = loop xs = f< xs for _i << xs[0] do f< xs", "def main ns = map (\\n -> i64.sum (f@ (iota n))) ns"},
	{"in_arms", "def f0 (k: i64) (xs: []i64) = filter (> k) xs", "def f@ k (xs: []i64) = if k % 2 == 0 then f< @ xs else f< k (iota k)", "def main ns = map (\\n -> length (f@ n ns)) ns"},
}

func TestCodeForHelpersUnderAMapGrowsLinearly(t *testing.T) {
	for _, s := range helpers {
		size := func(depth int) float64 { return float64(len(imp.Print(compile(t, s.write(t, depth))))) }
		if ratio := size(32) / size(8); ratio > 6 {
			t.Errorf("%s: four times the depth makes %.1f times the code", s.name, ratio)
		}
	}
}

func TestDoublingOfArraysInAThreadIsRefused(t *testing.T) {
	chain := series{"", "def f0 [n] (xs: [n]i32) = #[sequential] scan (+) 0 xs", "def f@ [n] (xs: [n]i32) = f< (f< xs)", "def main (xss: [][]i32) = map f@ xss"}
	program, _, err := Load(chain.write(t, 40), Options{})
	if err == nil {
		_, err = Compile(program, Options{})
	}
	if err == nil || !strings.Contains(err.Error(), "makes arrays in more than 4096 places") {
		t.Errorf("the error is %v", err)
	}
}

func benchmark(b *testing.B, all []series, lengths ...int) {
	for _, s := range all {
		for _, length := range lengths {
			b.Run(fmt.Sprint(s.name, "/", length), func(b *testing.B) {
				path := s.write(b, length)
				for b.Loop() {
					compile(b, path)
				}
			})
		}
	}
}

func BenchmarkLength(b *testing.B) { benchmark(b, shapes, 200, 2000) }

func BenchmarkDoubling(b *testing.B) { benchmark(b, doublings, 40) }
