package effects

import (
	"testing"

	"github.com/futhgo/futhgo/ir"
)

const program = `program{funs: [fun "main" (n: i64, c: bool, *xss: [n][n]i32) : (r: i32) {
  let sum: i64 = add.i64(n, n)
  let hidden: i64 = opaque{value: n}
  let row: [n]i32 = xss[0i64]
  let element: i32 = row[0i64]
  let turned: [n][n]i32 = rearrange{array: xss, perm: [1, 0]}
  let copied: [n]i32 = manifest{array: row}
  let written: [n]i32 = update{array: copied, slice: [0i64], value: 0i32}
  let checked: i32 = if{cond: c, then: {
    let fine: unit = assert{cond: c, message: "no"}
    let x: i32 = row[1i64] after [fine]
    yield x }, else: { yield 0i32 }}
  yield checked
}]}`

func statements(t *testing.T) map[string]*ir.Stm {
	prog, err := ir.Parse(program)
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]*ir.Stm{}
	ir.Each(prog.Funs[0], func(stm *ir.Stm) { named[stm.Results[0].Hint] = stm })
	return named
}

func TestOwnEffects(t *testing.T) {
	stms := statements(t)
	for name, want := range map[string]Set{
		"sum": Computes, "hidden": Views | Hides, "row": Slices, "element": Loads, "turned": Views | Arrays,
		"copied": Allocates | Writes | Arrays, "written": Consumes | Writes | Unchecked | Arrays, "checked": Branches, "fine": Asserts,
	} {
		if got := Of(stms[name]); got != want {
			t.Errorf("%s has the effects %b, want %b", name, got, want)
		}
	}
}

func TestEffectsWithin(t *testing.T) {
	branch := statements(t)["checked"]
	if !Only(branch, Straight) || Only(branch, Scalar|Loads) || !Any(branch, Reads) || Any(branch, Loops|Arrays) {
		t.Error("a branch with a checked read should be straight code that reads and asserts")
	}
}

func TestViews(t *testing.T) {
	stms := statements(t)
	for name, want := range map[string][2]bool{"row": {true, false}, "turned": {true, true}, "element": {}, "copied": {}} {
		if got := [2]bool{IsView(stms[name]), IsSafeView(stms[name])}; got != want {
			t.Errorf("%s: view and safe view are %v, want %v", name, got, want)
		}
	}
}

func TestStoresAndFreshArrays(t *testing.T) {
	stms := statements(t)
	for name, want := range map[string][2]bool{"written": {true, false}, "copied": {false, true}, "row": {}, "element": {}} {
		if got := [2]bool{IsStore(stms[name]), MakesArrays(stms[name])}; got != want {
			t.Errorf("%s: stores and makes are %v, want %v", name, got, want)
		}
	}
}

func TestAlways(t *testing.T) {
	stms := statements(t)
	if Always(&ir.Body{Stms: []*ir.Stm{stms["checked"]}}, IsLoad) || !Always(&ir.Body{Stms: []*ir.Stm{stms["checked"], stms["element"]}}, IsLoad) {
		t.Error("a read in one arm does not always run, and one after the branch does")
	}
}
