package driver

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/driver/internal/tester"
	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/interp"
	"github.com/futhgo/futhgo/ir/prim"
)

var (
	derivativeSeeds = flag.Int("derivatives", 190, "how many random programs to differentiate")
	derivativeFirst = flag.Int("derivatives.from", 0, "the seed of the first")
)

func TestKnownDerivatives(t *testing.T) {
	t.Parallel()
	program := tester.Open("testdata/derivatives/cases.fut", tester.Options{Compile: pipeline.Options{Verify: true}})
	steps := pipeline.Steps()
	for _, step := range []string{pipeline.FirstRunnable, steps[len(steps)-1]} {
		if result := program.Run(machine.Target{Backend: machine.Interp, After: step}); result.Passed == 0 || len(result.Failures) > 0 {
			t.Errorf("after %s, %d cases pass\n%s", step, result.Passed, strings.Join(result.Failures, "\n"))
		}
	}
}

// grammar has the forms of expression of each type, as testdata/derivatives/grammar.txt describes.
type grammar map[byte][]string

// expander writes one random expression.
type expander struct {
	grammar
	random *rand.Rand
	uses   int
}

var grammarToken = regexp.MustCompile(`\$[svmi]|[#^][svmik]\d|[()]`)

// leaf prefers the innermost names.
func (e *expander) leaf(kind byte, scope []string) string {
	var names []string
	for _, name := range slices.Backward(scope) {
		if name[0] == kind {
			names = append(names, name)
		}
	}
	if names == nil {
		return fmt.Sprintf("(%d %% n)", e.random.IntN(4))
	}
	return names[min(e.random.IntN(len(names)), e.random.IntN(len(names)))]
}

func (e *expander) expression(kind byte, scope []string, depth int) string {
	if forms := e.grammar[kind]; depth > 0 && (kind != 'i' || e.random.IntN(3) == 0) {
		return e.expand(forms[e.random.IntN(len(forms))], scope, depth)
	}
	return e.leaf(kind, scope)
}

func (e *expander) expand(form string, scope []string, depth int) string {
	e.uses++
	suffix := fmt.Sprintf("_%d", e.uses)
	var open []int
	return grammarToken.ReplaceAllStringFunc(form, func(token string) string {
		switch token[0] {
		case '(':
			open = append(open, len(scope))
		case ')':
			scope, open = scope[:open[len(open)-1]], open[:len(open)-1]
		case '#':
			return token[1:] + suffix
		case '^':
			scope = append(slices.Clip(scope), token[1:]+suffix)
			return ""
		default:
			return e.expression(token[1], scope, depth-1-e.random.IntN(2))
		}
		return token
	})
}

// TestRandomDerivatives compares both modes with a finite difference, and more closely with
// each other. Every form of the grammar takes its turn as the outermost, and some programs
// are themselves derivatives.
func TestRandomDerivatives(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/derivatives/grammar.txt")
	if err != nil {
		t.Fatal(err)
	}
	harness, err := os.ReadFile("testdata/derivatives/harness.fut")
	if err != nil {
		t.Fatal(err)
	}
	forms := grammar{}
	var tops []string
	wrappers := map[byte]string{'s': "(map (\\#s9 -> ^s9 %s) v0)", 'v': "%s", 'm': "(map f64.sum (map (map2 (*) v1) %s))"}
	for line := range strings.Lines(string(text)) {
		if kind, form, _ := strings.Cut(strings.TrimSpace(line), " "); len(kind) == 1 {
			if forms[kind[0]] = append(forms[kind[0]], form); kind != "i" {
				tops = append(tops, fmt.Sprintf(wrappers[kind[0]], form))
			}
		}
	}
	for seed := *derivativeFirst; seed < *derivativeFirst+*derivativeSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			e := &expander{grammar: forms, random: rand.New(rand.NewPCG(uint64(seed), 0))}
			top, round := tops[seed%len(tops)], seed/len(tops)
			if round%4 == 1 {
				top = "(vjp (\\#v9 -> ^v9 map2 (*) #v9 " + top + ") v0 v1)"
			}
			body := e.expand(top, []string{"s0", "v0", "v1", "m0"}, 2+min(round/2, 2))
			if err := compareSlopes(strings.Replace(string(harness), "???", body, 1), seed%4 == 0); err != nil {
				t.Errorf("%v\nin %s", err, body)
			}
		})
	}
}

// compareSlopes runs a harness straight after differentiation, and perhaps after all passes too.
func compareSlopes(source string, optimised bool) error {
	program, diagnostics := frontend.Compile("main.fut", frontend.Options{FS: fstest.MapFS{"main.fut": {Data: []byte(source)}}})
	if program == nil {
		return slices.DeleteFunc(diagnostics, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
	}
	options := pipeline.Options{Verify: true, Jobs: 1}
	first, err := pipeline.Until(pipeline.FirstRunnable, program, options)
	if err != nil {
		return err
	}
	machines := []*interp.Machine{interp.New(first, interp.Options{})}
	if optimised {
		last, err := pipeline.Optimise(first, options)
		if err != nil {
			return err
		}
		machines = append(machines, interp.New(last, interp.Options{}), interp.New(last, interp.Options{DefaultThreshold: math.MaxInt64}))
	}
	for _, n := range []int64{0, 1, 4} {
		args := []interp.Value{{Elem: prim.I64, Data: ir.Int(n).Const.Append(nil)}}
		if _, err := machines[0].Call(program.Entries[0], args); err != nil && n == 0 {
			continue // it needs an index
		}
		for i, machine := range machines {
			results, err := machine.Call(program.Entries[1], args)
			if err != nil {
				return fmt.Errorf("machine %d, size %d: %w", i, n, err)
			}
			slope := func(k int) float64 { return prim.Load(prim.F64, results[0].Data[8*k:]).Float() }
			// The wider difference shows how far a steep function lets the other be trusted.
			difference, doubt, forward, reverse := slope(0), math.Abs(slope(1)-slope(0)), slope(2), slope(3)
			if doubt > 0.01*(1+math.Abs(difference)) {
				doubt = math.Inf(1)
			}
			if scale := 1 + math.Abs(forward); !(math.Abs(forward-difference) < 1e-5*scale+doubt && math.Abs(forward-reverse) < 1e-9*scale) {
				return fmt.Errorf("machine %d, size %d: the difference is %v, forward mode gives %v and reverse mode %v", i, n, difference, forward, reverse)
			}
		}
	}
	return nil
}
