package variance

import (
	"slices"
	"testing"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

const program = `program{funs: [fun "main" (n: i64, xs: [n]i64) : (r: [n][n]i64) {
  let all: [n][n]i64 = sweep{axis: i: i64 < n, body: {
    let some: [n]i64 = sweep{axis: j: i64 < n, body: {
      let row: i64 = mul.i64(i, 4i64)
      let k: i64 = add.i64(row, j)
      let back: i64 = sub.i64(n, k)
      let wide: i64 = mul.i64(j, n)
      let clamped: i64 = min.i64(k, n)
      let past: bool = le.i64(n, k)
      let over: i64 = sub.i64(k, n)
      let around: i64 = select.i64(past, over, k)
      let narrow: i32 = convert{value: j}
      let wrapped: i64 = convert{value: narrow}
      let x: i64 = xs[k]
      let fine: bool = lt.i64(j, n)
      let ok: unit = assert{cond: fine, message: "no"}
      let checked: i64 = xs[i] after [ok]
      yield x }}
    yield some }}
  yield all
}]}`

func parse(t *testing.T) (body *ir.Body, named map[string]ir.Name) {
	prog, err := ir.Parse(program)
	if err != nil {
		t.Fatal(err)
	}
	named = map[string]ir.Name{}
	w := ir.Walker{OnParam: func(p ir.Param) bool { named[p.Hint] = p.Name; return false }}
	w.Fun(prog.Funs[0])
	return prog.Funs[0].Body, named
}

func tableOf(body *ir.Body) *Table { return New(BoundIn(body).Has, uses.DefinitionsIn(body)) }

func TestStrides(t *testing.T) {
	body, named := parse(t)
	table := tableOf(body)
	for _, c := range []struct {
		value, index string
		want         stride
	}{
		{"n", "j", stride{0, true}}, {"row", "j", stride{0, true}}, {"checked", "j", stride{0, true}},
		{"k", "j", stride{1, true}}, {"k", "i", stride{4, true}}, {"back", "i", stride{-4, true}},
		{"wide", "j", stride{}}, {"wrapped", "j", stride{}}, {"x", "j", stride{}}, {"clamped", "j", stride{}}, {"around", "j", stride{}},
	} {
		step, known := table.Stride(ir.Var(named[c.value]), named[c.index])
		if known != c.want.known || known && step != c.want.step {
			t.Errorf("the stride of %s in %s is %d, %t, want %v", c.value, c.index, step, known, c.want)
		}
	}
}

func TestStridesAwayFromEdges(t *testing.T) {
	body, named := parse(t)
	table := tableOf(body)
	table.IgnoresEdges = true
	for _, value := range []string{"clamped", "around"} {
		if !table.Consecutive(ir.Var(named[value]), named["j"]) {
			t.Errorf("%s is not consecutive", value)
		}
	}
}

func TestSources(t *testing.T) {
	body, named := parse(t)
	checked, i, j := ir.Var(named["checked"]), named["i"], named["j"]
	if got := tableOf(body).Sources(checked); !slices.Equal(got, []ir.Name{i}) {
		t.Errorf("the value comes from %v, want %v", got, i)
	}
	table := tableOf(body)
	table.FollowsChecks = true
	if got := table.Sources(checked); !slices.Equal(got, []ir.Name{i, j}) {
		t.Errorf("the value and its check come from %v, want %v and %v", got, i, j)
	}
}
