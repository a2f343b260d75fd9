package pipeline

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/interp"
	"github.com/futhgo/futhgo/ir/prim"
)

func optimisedText(t *testing.T, text string) *ir.Program {
	path := filepath.Join(t.TempDir(), "a.fut")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	program, _, err := Load(path, Options{})
	if err == nil {
		program, err = Optimise(program, Options{Verify: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestOnlySmallStepsShareALaunch(t *testing.T) {
	program := optimisedText(t, "def main (trips: i64) (d: i64) = loop v = iota d for t < trips do map (+ t) (reverse v)")
	launches := func(trips, d int64) int64 {
		machine := interp.New(program, interp.Options{Count: true, Trace: io.Discard})
		scalar := func(n int64) interp.Value {
			return interp.Value{Elem: prim.I64, Data: prim.IntValue(prim.I64, n).Append(nil)}
		}
		if _, err := machine.Call(program.Entries[0], []interp.Value{scalar(trips), scalar(d)}); err != nil {
			t.Fatal(err)
		}
		return machine.Cost().Launches
	}
	if few, many := launches(2, 10), launches(200, 10); few != many {
		t.Errorf("small steps take %d launches for 2 trips and %d for 200", few, many)
	}
	if few, many := launches(1, 40_000), launches(3, 40_000); many != few+2 {
		t.Errorf("large steps take %d launches for 1 trip and %d for 3", few, many)
	}
}

func TestANestOfLoopsHasFewVersions(t *testing.T) {
	for _, depth := range []int{3, 12} {
		var text strings.Builder
		text.WriteString("def main (n: i64) (v: []i64) =\n")
		for level := range depth {
			fmt.Fprintf(&text, "  loop v for t%d < n do let v = scan (+) 0 (map (^ t%[1]d) v) in\n", level)
		}
		kernels := 0
		for _, fun := range optimisedText(t, text.String()+"  v").Funs {
			kernels += len(ir.FindOnHost(fun.Body, ir.Is[*ir.OneGroup]))
		}
		if kernels != 3 {
			t.Errorf("%d loops have %d kernels of one workgroup", depth, kernels)
		}
	}
}
