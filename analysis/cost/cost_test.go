package cost

import (
	"slices"
	"testing"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

const program = `program{funs: [fun "main" (n: i64, m: i64, xss: [n][m]f32) : (r: [n]f32) {
  let sums: [n]f32 = sweep{axis: i: i64 < n, body: {
    let sum: f32 = sweep{reduces: [operator{neutral: [0f32], left: [a: f32], right: [b: f32], body: {
      let c: f32 = add.f32(a, b)
      yield c }}], axis: j: i64 < m, body: {
      let x: f32 = xss[i, j]
      yield x }}
    yield sum }}
  let last: f32 = for{init: [1f32], trips: m, index: k: i64, state: [s: f32], body: {
    let copies: [n]f32 = replicate{value: s}
    let next: f32 = exp.f32(s)
    yield next }}
  let counts: [n]i64 = sweep{axis: h: i64 < n, body: {
    let count: i64 = for{init: [0i64], trips: h, index: l: i64, state: [p: i64], body: {
      let q: i64 = add.i64(p, l)
      yield q }}
    yield count }}
  yield sums
}]}`

func parse(t *testing.T) *ir.Fun {
	prog, err := ir.Parse(program)
	if err != nil {
		t.Fatal(err)
	}
	return prog.Funs[0]
}

func TestEstimates(t *testing.T) {
	fun := parse(t)
	const n, m = 1000, 7
	sizes := func(name ir.Name) int64 { return map[ir.Name]int64{fun.Params[0].Name: n, fun.Params[1].Name: m}[name] }
	type numbers struct {
		work, loaded, memory, parallelism int64
		partial                           bool
	}
	for i, want := range []numbers{
		{work: 3 * n * m, loaded: 4 * n * m, memory: 4 * n, parallelism: n * m},
		{work: m * (n + int64(prim.Library)), memory: 4 * n},
		{work: n, memory: 8 * n, parallelism: n, partial: true},
	} {
		e := Of(fun.Body.Stms[i])
		if got := (numbers{e.Work.Eval(sizes), e.Loaded.Eval(sizes), e.Memory.Eval(sizes), e.Parallelism.Eval(sizes), e.Partial}); got != want {
			t.Errorf("statement %d takes %+v, want %+v", i, got, want)
		}
	}
}

func TestSize(t *testing.T) {
	size := SizeOf(parse(t).Body)
	if size.Statements != 10 || size.Constructs != 3 || size.Dearest != prim.Library || size.Effects.Has(effects.Asserts) {
		t.Errorf("the size is %+v", size)
	}
}

func TestCheapness(t *testing.T) {
	var cheap []string
	ir.Each(parse(t), func(stm *ir.Stm) {
		if IsCheap(stm, effects.Scalar) {
			cheap = append(cheap, stm.Results[0].Hint)
		}
	})
	if want := []string{"c", "q"}; !slices.Equal(cheap, want) {
		t.Errorf("%v are cheap, want %v", cheap, want)
	}
}
