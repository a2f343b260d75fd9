package passtest

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/interp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

const runs = 40

func compareRuns(before, after *ir.Program, main *ir.Fun) error {
	random := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for i := range runs {
		args := arguments(main, random)
		want, err := outcome(before, args, interp.Options{})
		if err != nil {
			continue
		}
		compared++
		options := interp.Options{Backwards: i%2 == 1 && !strings.HasPrefix(want, failed)}
		if i%4 >= 2 {
			options.DefaultThreshold = math.MaxInt64
		}
		if got, err := outcome(after, args, options); err != nil {
			return fmt.Errorf("on %s: %w", text(args), err)
		} else if got != want {
			return fmt.Errorf("on %s:\ngot  %s\nwant %s", text(args), got, want)
		}
	}
	if compared == 0 {
		return errors.New("the input traps on all arguments")
	}
	return nil
}

const failed = "failure: "

// outcome describes what a program yields, or which assertion fails. An access
// that nothing checked has no meaning, and is an error like a trap.
func outcome(prog *ir.Program, args []interp.Value, options interp.Options) (string, error) {
	options.Trace = io.Discard
	results, err := interp.New(prog, options).Call(prog.Entries[0], args)
	if failure, ok := errors.AsType[*source.Failure](err); ok && !strings.HasPrefix(failure.Message, "Unchecked") {
		return failed + failure.Message, nil
	}
	return text(results), err
}

func text(values []interp.Value) string {
	var b strings.Builder
	for _, v := range values {
		fmt.Fprint(&b, v.Shape, "(")
		for at := 0; at < len(v.Data); at += v.Elem.Size() {
			fmt.Fprint(&b, " ", prim.Load(v.Elem, v.Data[at:]))
		}
		b.WriteString(" ) ")
	}
	return b.String()
}

func arguments(main *ir.Fun, random *rand.Rand) (args []interp.Value) {
	sizes := map[ir.Name]int64{}
	for _, param := range main.Params {
		for _, size := range param.Type.Shape {
			if size.IsVar() {
				sizes[size.Name] = random.Int64N(5)
			}
		}
	}
	for _, param := range main.Params {
		arg, count := interp.Value{Elem: param.Type.Elem}, int64(1)
		for _, size := range param.Type.Shape {
			n := sizes[size.Name] + size.Const.Int()
			arg.Shape, count = append(arg.Shape, n), count*n
		}
		for range count {
			arg.Data = scalar(arg.Elem, random).Append(arg.Data)
		}
		if n, isSize := sizes[param.Name]; isSize {
			arg.Data = prim.IntValue(prim.I64, n).Append(nil)
		}
		args = append(args, arg)
	}
	return args
}

func scalar(t prim.Type, random *rand.Rand) prim.Value {
	switch {
	case t.IsFloat():
		floats := [...]float64{0, math.Copysign(0, -1), 1, -2, 0.5, 3, math.Inf(1), math.NaN()}
		return prim.FloatValue(t, floats[random.IntN(len(floats))])
	case t == prim.Bool:
		return prim.BoolValue(random.IntN(2) == 1)
	default:
		return prim.IntValue(t, random.Int64N(8)-2)
	}
}
