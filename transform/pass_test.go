package transform

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/futhgo/futhgo/ir"
)

func TestRunSkipsOnlyOptionalPasses(t *testing.T) {
	keep := func(_ *Context, prog *ir.Program) (*ir.Program, error) { return prog, nil }
	var ran []string
	ctx := Context{Disabled: []string{"a", "b"}, After: func(p Pass, _ *ir.Program) { ran = append(ran, p.Name) }}
	input := new(ir.Program)
	prog, err := ctx.Run([]Pass{
		{Name: "a", Optional: true, Run: keep},
		{Name: "b", To: ir.GPU, Run: keep},
		Pass{Name: "c", Optional: true, Run: keep}.At(ir.GPU),
	}, input)
	if err != nil || prog.Stage != ir.GPU || input.Stage != ir.SOACs || !slices.Equal(ran, []string{"b", "c"}) {
		t.Errorf("ran %v, giving %v, %v", ran, prog, err)
	}
}

func TestRunRefusesStagesThatDoNotMeet(t *testing.T) {
	_, err := new(Context).Run([]Pass{{Name: "late", From: ir.GPU, To: ir.Mem}}, new(ir.Program))
	if err == nil || !strings.Contains(err.Error(), "late") {
		t.Errorf("got %v", err)
	}
}

func TestVerifyBlamesThePass(t *testing.T) {
	ctx := Context{Verify: func(p *ir.Program) error {
		if len(p.Funs) > 0 {
			return errors.New("ill-formed")
		}
		return nil
	}}
	spoil := func(*Context, *ir.Program) (*ir.Program, error) { return &ir.Program{Funs: []*ir.Fun{{}}}, nil }
	_, err := ctx.Run([]Pass{{Name: "spoil", Run: spoil}}, new(ir.Program))
	if want := "internal error in pass spoil: ill-formed"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEachFunReportsTheFirstFailure(t *testing.T) {
	prog := new(ir.Program)
	for i := range 50 {
		prog.Funs = append(prog.Funs, &ir.Fun{Name: fmt.Sprint("f", i), Names: i})
	}
	for _, jobs := range []int{1, 8} {
		failFrom20 := func(with any) error {
			_, err := (&Context{Jobs: jobs}).For("p").EachFun(prog, func(f *ir.Fun) (*ir.Fun, error) {
				if f.Names >= 20 {
					panic(with)
				}
				return f, nil
			})
			return err
		}
		bug, ok := errors.AsType[*InternalError](failFrom20("oops"))
		if !ok || bug.Pass != "p" || bug.Fun != "f20" || bug.Stack == "" {
			t.Errorf("%d jobs: got %v", jobs, bug)
		}
		limit := &Unsupported{What: "this"}
		if err := failFrom20(limit); err != limit {
			t.Errorf("%d jobs: got %v, want %v", jobs, err, limit)
		}
	}
}

func TestJobsBoundNestedTasks(t *testing.T) {
	const jobs = 3
	ctx := (&Context{Jobs: jobs}).For("p")
	var running, done atomic.Int64
	ctx.Tasks("f")(8, func(int) {
		ctx.Tasks("f")(8, func(int) {
			if now := running.Add(1); now > jobs {
				t.Errorf("%d tasks run at once", now)
			}
			runtime.Gosched()
			running.Add(-1)
			done.Add(1)
		})
	})
	if done.Load() != 64 {
		t.Errorf("%d tasks ran", done.Load())
	}
}
