package driver

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/driver/internal/tester"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/transform"
)

var (
	irregularSeeds = flag.Uint64("irregular.seeds", 40, "how many irregular programs to generate")
	irregularDir   = flag.String("irregular.dir", "", "a folder to keep the generated irregular programs in")
)

// TestGeneratedIrregularPrograms compares the interpreter on the source with itself
// after flattening and after the last pass. No nest may be left to a host loop.
func TestGeneratedIrregularPrograms(t *testing.T) {
	t.Parallel()
	steps, dir := pipeline.Steps(), *irregularDir
	if dir == "" {
		dir = t.TempDir()
	}
	for seed := range *irregularSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			path, source := filepath.Join(dir, fmt.Sprintf("irregular%d.fut", seed)), irregularProgram(seed)
			if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
				t.Fatal(err)
			}
			program := tester.Open(path, tester.Options{Compile: pipeline.Options{Verify: true, Jobs: 1, OnNote: func(note transform.Note) {
				if strings.HasPrefix(note.Text, "runs as a host loop") {
					t.Errorf("%v: %s", note.Pos, note.Text)
				}
			}}})
			for _, step := range []string{"flatten", steps[len(steps)-1]} {
				for _, prefer := range []host.Preference{host.PreferOuter, host.PreferFlat} {
					target := machine.Target{Backend: machine.Interp, After: step}
					target.Config.Tuning.Prefer = prefer
					if failures := program.Run(target).Failures; len(failures) > 0 {
						t.Fatalf("after %s, preferring %v:\n%s\nin\n%s", step, prefer, strings.Join(failures, "\n"), source)
					}
				}
			}
		})
	}
}

const irregularHead = `-- ==
-- input { [3i64, 0, 7, 1, 4, 4, 9] [5i64, -2, 8, 3] } auto output
-- input { [2i64] empty([0]i64) } auto output
-- input { empty([0]i64) [1i64] } auto output

def at (xs: []i64) (i: i64) = if null xs then 7 else xs[i % length xs]
def digest [n] (xs: [n]i64) = n + i64.sum (map2 (\x i -> x * (2 * i + 1)) xs (iota n))
def clip (xs: []i64) = take (i64.min 12 (length xs)) xs
def put [n] (xs: *[n]i64) i x : *[n]i64 = if n == 0 then xs else xs with [i % n] = x
def affine (a: i64, b: i64) (c: i64, d: i64) = (a * c, b * c + d)
#[noinline]
def twice (xs: []i64) (k: i64) = xs ++ map (+ k) xs
#[noinline]
def mix (xs: []i64) (k: i64) = filter (\x -> (x + k) % 5 != 0) (scan (+) 0 (twice (clip xs) k))
#[noinline]
def bumps [n] (xs: *[n]i64) (k: i64) : *[n]i64 = let x = digest (twice xs k) in put xs k x
def sorted [n] (xs: [n]i64) : [n]i64 =
  if n < 2 then xs
  else let (low, high) = partition (< xs[0]) (tail xs)
       in sized n (sorted low ++ [xs[0]] ++ sorted high)
def leaves [n] (xs: [n]i64) (k: i64) : []i64 =
  if n < 2 then map (+ k) xs
  else (flatmap' (\r -> leaves (if r == 0 then xs[::2] else xs[1::2]) (k + r)) (iota 2)).3
def bump [n] (xs: *[n]i64) (k: i64) : *[n]i64 = if k <= 0 then xs else bump (put xs k (at xs k + k)) (k - 1)
def spill [n] (acc: *intrinsics.acc ([n]i64)) (x: i64) : intrinsics.acc ([n]i64) = intrinsics.acc_write acc (x % 5) x
def seek (xs: []i64) (x: i64) (k: i64) : i64 = if k <= 0 then x else if x % 2 == 0 then seek xs (at xs x) (k - 1) else seek xs (x + 1) (k - 2)
def probe [n] (xs: [n]i64) (k: i64) : i64 =
  if n < 2 then at xs k else if (xs[n / 2] + k) % 2 == 0 then probe xs[n / 2:] (k / 2) * 3 + xs[0] else probe xs[:n / 2] k - probe xs[1::2] xs[1]
def forks [n] (xs: [n]i64) (k: i64) : i64 =
  let a = if n > 1 && k % 3 != 0 then forks (scan (+) 0 xs[:n / 2]) (k + 1) else digest xs
  in a + (if n < 3 then k else if xs[0] % 2 == 0 then forks xs[n / 2 + 1:] k else forks (filter (\x -> x % 2 == 0) (clip xs)) (a % 7))
def nests (k: i64) (x: i64) : i64 = loop x for i < k / 2 do (loop (x, j) = (x, i) while j >= 0 do (nests j (x + i) * 3, j - 1)).0
def halves [n] (xs: [n]i64) (k: i64) : []i64 =
  if n < 2 then xs else if (xs[0] + k) % 2 == 0 then halves xs[n / 2:] k ++ halves (reverse xs[:n / 2]) (k + 1) else [k] ++ halves (map (+ k) xs[1::2]) k
def churn [n] (xs: *[n]i64) (k: i64) : *[n]i64 =
  let x = at xs k
  in if k <= 0 then xs else if x % 2 == 0 then put (churn (put xs k (x + 1)) (k - 1)) x k else churn (churn xs (k / 2)) (k - 2)
def drain [n] (xs: *[n]i64) (k: i64) : i64 = let ys = put xs k (at xs (k + 1) * 3) in if k <= 0 then digest ys else drain ys (k - 1)
def steps (k: i64) : i64 = if k < 2 then k else steps (k - 1) + 2 * steps (k - 2)

`

// The productions of the grammar. In them I is an integer, N a small size, and A an
// array. Names such as x_ and xs_ get a number, and hold an integer or an array within
// the braces that follow them.
var irregularForms = map[string][]string{
	"I": {
		"I + I", "I * I", "at A I", "digest A", "length A", "i64.maximum A % 9", "steps N", "drain (copy A) N", "probe A I", "forks A I", "nests N I", "seek A I N",
		"if I % 2 == 0 then I else I",
		"if length shared > 2 then I else I",
		"let xs_ = A in {I + I}",
		"let x_ = I in {I}",
		"i64.sum (map (\\x_ -> {I}) A)",
		"(reduce affine (1, 0) (map (\\x_ -> {(x_ | 1, I)}) A)).1",
		"let x_ = I in (reduce affine (1, 0) (tabulate (x_ % 3 * 170) (\\i -> (i | 1, i + x_)))).1",
		"let x_ = I in reduce (\\a b -> a + b - x_) x_ A",
		"loop x_ = I for _i < N do {x_ + I}",
		"(loop (x_, y_) = (I, N) while y_ > 0 do {(I, y_ - 1)}).0",
	},
	"A": {
		"iota N", "replicate N I", "[I, I]", "A ++ A", "reverse A", "opaque A", "rotate I A", "twice A I",
		"sorted A", "churn (copy A) N", "halves A I", "mix A I", "mix (mix A I) I", "bumps (copy A) I", "leaves A I", "bump (copy A) N", "scan (+) 0 A", "put (copy A) I I",
		"map (\\x_ -> {I}) (clip A)",
		"filter (\\x_ -> {(x_ + I) % 3 != 0}) (clip A)",
		"let (a_, b_) = partition (\\x -> x % 2 == 0) A in b_ ++ a_",
		"let xs_ = A in xs_[length xs_ / 3:]",
		"let xs_ = A in {A}",
		"let x_ = I in scan (\\a b -> a + b - x_) x_ A",
		"map (.1) (scan affine (1, 0) (map (\\x -> (x | 1, x)) A))",
		"if I % 2 == 0 then A else A",
		"if length shared > 2 then A else A",
		"let (xs_, x_) = (A, I) in scatter (copy A) (map (+ x_ % 3) (indices xs_)) xs_",
		"let xs_ = A in hist (+) 0 N (map (% 5) xs_) xs_",
		"let (xs_, x_) = (A, I) in hist (\\a b -> a + b - x_) x_ N (map (% 5) xs_) xs_",
		"let xs_ = A in map (uncurry (-)) (hist (\\(a, b) (c, d) -> (a + c, b ^ d)) (0, 0) N (map (% 5) xs_) (zip xs_ xs_))",
		"let (xs_, x_) = (A, N) in flatten (hist (map2 (+)) (replicate x_ 0) 3 (map (% 4) xs_) (map (\\x -> map (* x) (iota x_)) xs_))",
		"let (xs_, x_) = (A, N) in flatten (scatter (replicate N (replicate x_ 1)) (indices xs_) (map (\\x -> map (* x) (iota x_)) xs_))",
		"let (xs_, x_) = (A, N) in reduce (map2 (+)) (replicate x_ 0) (map (\\x -> map (* x) (iota x_)) xs_)",
		"let (xs_, x_) = (A, N) in flatten (scan (\\a b -> reverse (map2 (+) (reverse a) (reverse b))) (replicate x_ 0) (map (\\x -> map (* x) (iota x_)) xs_))",
		"let xs_ = clip A in flatten (transpose (map (\\x_ -> map (\\y_ -> {I}) xs_) (iota N)))",
		"let xs_ = A in intrinsics.hist_stream (copy xs_) (+) 0 spill A",
		"let (xs_, x_) = (A, I) in intrinsics.hist_stream (copy xs_) (\\a b -> a + b + 0 * at shared x_) 0 spill A",
		"#[sequential] scan (+) 0 A",
		"let xs_ = A in loop ys_ = xs_ for x_ < N do map2 (+) (rotate x_ ys_) (scan (+) 0 xs_)",
		"let (xs_, x_) = (A, N) in flatten (loop rows_ = replicate x_ xs_ for y_ < x_ do let row_ = map (+ y_) rows_[x_ - 1 - y_] in rows_ with [y_] = row_)",
		"let xs_ = A in flatten [xs_, map (+ 1) xs_]",
		"let xs_ = A in let x_ = length xs_ / 2 in copy xs_ with [:x_] = map (+ 1) xs_[length xs_ - x_:][:x_]",
		"let (sizes, _, _, data) = flatmap' (\\x_ -> {A}) (clip A) in sizes ++ data",
		"loop xs_ = copy A for x_ < N do {clip A}",
		"(flatmap' (\\x_ -> {A}) (clip A)).2",
		"loop xs_ = copy A for x_ < 2 do {clip A}",
		"loop xs_ = copy A for x_ < N do put xs_ x_ (at xs_ (x_ + 1) + x_)",
		"loop xs_ = copy A for x_ < N do let z_ = {I} in put xs_ x_ z_",
		"(loop (a_, b_) = (copy A, copy A) for x_ < N do let y_ = digest b_ in (b_, put a_ x_ y_)).0",
		"(loop (xs_, x_) = (copy A, N) while x_ > 0 do {(clip A, x_ - 1)}).0",
	},
}

var (
	irregularToken = regexp.MustCompile(`\b[INA]\b|\b[a-z]+_\b|[{}]`)
	isNonterminal  = regexp.MustCompile(`^[INA]$`)
)

type irregularGenerator struct {
	*rand.Rand
	names int
}

func irregularProgram(seed uint64) string {
	g := &irregularGenerator{Rand: rand.New(rand.NewPCG(seed, 6))}
	body := g.expression([]string{"I", "A"}[seed%2], 2+int(seed%5)/2, map[string][]string{"I": {"n"}, "A": {"(iota n)", "shared"}})
	if seed%2 == 1 {
		body = "digest " + body
	}
	return irregularHead + "entry main (ns: []i64) (shared: []i64) = map (\\n -> " + body + ") ns\n"
}

func (g *irregularGenerator) expression(kind string, depth int, scope map[string][]string) string {
	if kind == "N" {
		return "(" + g.expression("I", depth/2, scope) + " % 6)"
	}
	if known := scope[kind]; depth == 0 {
		return known[max(g.IntN(len(known)), g.IntN(len(known)))]
	}
	g.names++
	number, current := g.names, scope
	inner := map[string][]string{"I": slices.Clip(scope["I"]), "A": slices.Clip(scope["A"])}
	return "(" + irregularToken.ReplaceAllStringFunc(irregularForms[kind][g.IntN(len(irregularForms[kind]))], func(token string) string {
		switch {
		case token == "{":
			current = inner
		case token == "}":
			current = scope
		case isNonterminal.MatchString(token):
			return g.expression(token, depth-1, current)
		default:
			name := fmt.Sprint(token, number)
			if holds := map[string]string{"x_": "I", "y_": "I", "xs_": "A"}[token]; holds != "" {
				inner[holds] = append(inner[holds], name)
			}
			return name
		}
		return "" // a brace
	}) + ")"
}
