package hunt

import (
	"fmt"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

func TestCostOfRandomPrograms(t *testing.T) {
	const first, count, parts = 500, 400, 4
	for part := range uint64(parts) {
		t.Run(fmt.Sprint(part), func(t *testing.T) {
			t.Parallel()
			for seed := first + part; seed < first+count; seed += parts {
				if fault := TryCost(seed, false); fault != nil {
					t.Fatal(fault)
				}
			}
		})
	}
}

func TestCostOfWrittenPrograms(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/cost/*.fut")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs: ", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if fault := CheckCost(string(text), t.Output()); fault != nil {
				t.Errorf("%s: %v", fault.Where, fault.Cause)
			}
		})
	}
}

// copying returns a stand-in for pull that copies each array before it is updated.
func copying() map[string]transform.Pass {
	run := func(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
		return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
			b := ir.BuilderFor(fun, prog.Globals())
			var m ir.Mapper
			m.OnBody = func(body *ir.Body) *ir.Body {
				return b.Rebuild(body, func(stm *ir.Stm) {
					e := m.Exp(stm.Exp)
					if update, ok := e.(*ir.Update); ok {
						copied := b.Let("copied", stm.Results[0].Type, &ir.Manifest{Array: update.Array, Order: ir.InOrder(stm.Results[0].Type.Rank())})
						e = &ir.Update{Array: copied.Name, Slice: update.Slice, Value: update.Value}
					}
					b.Emit(stm.With(e))
				})
			}
			return b.Finish(fun, m.OnBody(fun.Body)), nil
		})
	}
	return map[string]transform.Pass{"pull": {Name: "pull", From: ir.SOACs, To: ir.SOACs, Run: run}}
}

func TestPassThatCopiesIsNamed(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		fault := tryCost(seed, true, pipeline.Options{Jobs: 1, Replace: copying()})
		if fault == nil {
			continue
		}
		if fault.Where != "pull" || !strings.Contains(fault.Cause.Error(), "traffic") {
			t.Error(fault)
		}
		if whole := CostProgramOf(seed).Source(); len(fault.Source) >= len(whole) {
			t.Errorf("this was not shrunk:\n%s", whole)
		}
		return
	}
	t.Error("the copies went unnoticed")
}

func TestFaultsOfEachMeasureAreFound(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ disabled, text, where, want string }{
		{"flatten", `def main (n: i64) = tabulate n (\i -> i64.sum (opaque (scan (+) 0 (iota (i + 1)))))`, "extract", "launches"},
		{"fuse", "-- grows: memory n\n" + `def main (n: i64) = i64.sum (flatten (opaque (tabulate_2d n n (^))))`, "frontend", "memory"},
		{"fuse", "-- grows: operations n\n" + `def main (n: i64) = loop s = 0 for i < n * n do s ^ i * s + 1`, "frontend", "operations"},
		{"fuse", "-- grows: speed n\n" + `def main (n: i64) = n`, "frontend", "speed"},
		{"fuse", `def main (n: i64) = 1 / (n - 8)`, "frontend", "division by zero"},
	} {
		s := &study{options: pipeline.Options{Disabled: []string{test.disabled}}, maxWork: fullWork / 16, mustRun: true, log: io.Discard}
		found := s.of(test.text)
		if found == nil {
			t.Errorf("nothing is found in\n%s", test.text)
		} else if fault := found.fault(0, test.text); fault.Where != test.where || !strings.Contains(fault.Cause.Error(), test.want) {
			t.Error(fault)
		}
	}
}

func TestOnlyAHigherPowerOutgrows(t *testing.T) {
	for name, test := range map[string]struct {
		count, allowed func(n int64) int64
		want           bool
	}{
		"a large factor":        {func(n int64) int64 { return 1000 * n }, func(n int64) int64 { return n }, false},
		"a logarithm":           {func(n int64) int64 { return n * int64(bits.Len64(uint64(n))) }, func(n int64) int64 { return n }, false},
		"a term that fades":     {func(n int64) int64 { return 5 * n * n }, func(n int64) int64 { return n*n + 200*n }, false},
		"a jump at a threshold": {func(n int64) int64 { return n + 9*n*min(n/512, 1) }, func(n int64) int64 { return n }, false},
		"a small square":        {func(n int64) int64 { return 100*n + n*n }, func(n int64) int64 { return 50 * n }, true},
	} {
		var counts series
		for _, n := range sizes[:5] {
			counts = append(counts, sample{n, test.count(n), test.allowed(n)})
		}
		if counts.outgrows() != test.want {
			t.Errorf("%s: %v", name, counts)
		}
	}
}
