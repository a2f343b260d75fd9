package distribute

import (
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
)

// recorder is a nest that splits off sweeps, and writes down what it is asked to do.
type recorder struct {
	d      *Distributor
	events []string
}

func hints(params []ir.Param) string {
	var names []string
	for _, p := range params {
		names = append(names, p.Hint)
	}
	return strings.Join(names, ",")
}

func (r *recorder) Hoist(stm *ir.Stm, harmless bool) bool {
	if harmless {
		r.events = append(r.events, "hoist "+hints(stm.Results))
	}
	return harmless
}

func (*recorder) ReplaysChecks() bool { return true }
func (*recorder) Guards() []ir.Name   { return nil }

func (*recorder) NeedsKernels(stm *ir.Stm) bool { return ir.IsSOAC(stm.Exp) }

func (r *recorder) Split(stm *ir.Stm) bool {
	r.events = append(r.events, "split "+hints(stm.Results))
	r.define(stm.Results)
	return true
}

func (r *recorder) Store(values []ir.Param) {
	r.events = append(r.events, "store "+hints(values))
	r.define(values)
}

func (r *recorder) define(values []ir.Param) {
	for _, p := range values {
		r.d.Define(p, func() { r.d.b.Bind([]ir.Param{p}, &ir.Opaque{Value: ir.Int(0)}) })
	}
}

func TestEachValueIsHoistedReplayedOrStored(t *testing.T) {
	prog, err := ir.Parse(`program{funs: [fun "main" (i: i64, m: i64, xs: [m]i64) : (r: i64) {
		let k: i64 = mul.i64(m, 2i64)
		let x: i64 = xs[i]
		let dear: i64 = for{init: [x], trips: m, index: t: i64, state: [s: i64], body: { yield s }}
		let dead: i64 = for{init: [x], trips: k, index: u: i64, state: [v: i64], body: { yield v }}
		let row: [k]i64 = sweep{axis: j: i64 < k, body: { yield dear }}
		let early: i64 = row[0i64]
		let changed: [k]i64 = update{array: row, slice: [0i64], value: x}
		let late: i64 = changed[early]
		yield late }]}`)
	if err != nil {
		t.Fatal(err)
	}
	fun := prog.Funs[0]
	r := &recorder{d: New(ir.BuilderFor(fun, nil), nil)}
	r.d.Pin(fun.Params[0].Name)
	r.d.Distribute(r, fun.Body)
	if want := []string{"hoist k", "store dear", "split row"}; !slices.Equal(r.events, want) {
		t.Errorf("got %q, want %q", r.events, want)
	}

	// The last kernel reads x again, and must copy the stored row before it updates it.
	var last []string
	for _, stm := range r.d.Point(&ir.Body{Results: fun.Body.Results}, nil).Stms {
		if _, copies := stm.Exp.(*ir.Manifest); copies {
			last = append(last, "copy")
		}
		last = append(last, hints(stm.Results))
	}
	if want := []string{"x", "", "copy", "row", "early", "changed", "late"}; !slices.Equal(last, want) {
		t.Errorf("got %q, want %q", last, want)
	}
}
