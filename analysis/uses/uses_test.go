package uses

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

const program = `program{funs: [fun "main" (n: i64, *xs: [n]i64) : (r: [n]i64) {
  let view: [n]i64 = identity{value: xs}
  let x: i64 = view[0i64]
  let square: i64 = mul.i64(x, x)
  let unused: [n]i64 = replicate{value: n}
  let written: [n]i64 = update{array: xs, slice: [0i64], value: square}
  yield written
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

func TestCountsAndNeeds(t *testing.T) {
	body, named := parse(t)
	if used := In(body); used[named["x"]] != 2 || used[named["unused"]] != 0 || used[named["written"]] != 1 {
		t.Errorf("the counts are %v", used)
	}
	if other := BeyondLoads(body); other[named["view"]] != 0 || other[named["xs"]] != 2 {
		t.Errorf("the counts without loads are %v", other)
	}
	if got := NeededFor(body, ir.Var(named["square"])); !slices.Equal(got, body.Stms[:3]) {
		t.Errorf("the square needs %s", ir.Print(&ir.Body{Stms: got}))
	}
	defs, square := DefinitionsIn(body), ir.Var(named["square"])
	if defs.Apply(square, prim.Mul) == nil || defs.Apply(square, prim.Add) != nil || defs.Apply(ir.Int(1), prim.Mul) != nil {
		t.Error("only the square is a product")
	}
}

func TestLast(t *testing.T) {
	body, named := parse(t)
	want := map[ir.Name]int{named["n"]: 4, named["xs"]: 4, named["view"]: 1, named["x"]: 2, named["square"]: 4, named["written"]: 5}
	if got := Last(body); !maps.Equal(got, want) {
		t.Errorf("the last uses are %v, want %v", got, want)
	}
}

func TestOverwrites(t *testing.T) {
	body, _ := parse(t)
	overwrites := OverwritesIn(body, alias.ClassesOf(&ir.Fun{Body: body, Names: 100}, nil), nil)
	const never = math.MaxInt
	for at, want := range []int{4, 4, never, never, never} {
		if got := overwrites.FirstAfter(at, ir.Free(body.Stms[at])...); got != want {
			t.Errorf("the inputs of statement %d are overwritten at %d, want %d", at, got, want)
		}
	}
}
