package ranges

import (
	"testing"

	"github.com/futhgo/futhgo/ir"
)

// analysed returns the facts of statements in a loop of i_4 < n_1, where m_2 is a size and k_3 is anything.
func analysed(t *testing.T, stms string) *Facts {
	prog, err := ir.Parse(`program{funs: [fun "f" (n_1: i64, m_2: i64, k_3: i64, xs_30: [m_2]i32, x_31: f32) : () {
		let = for{trips: n_1, index: i_4: i64, body: {` + stms + ` yield }} yield }]}`)
	if err != nil {
		t.Fatal(err)
	}
	return Of(prog.Funs[0], nil)
}

func TestProves(t *testing.T) {
	f := analysed(t, `
		let tiles_5: i64 = div.i64(m_2, 8i64)
		let = for{trips: tiles_5, index: t_6: i64, body: {
			let start_7: i64 = mul.i64(t_6, 8i64)
			let last_8: i64 = add.i64(start_7, 7i64)
			let beyond_9: i64 = add.i64(start_7, 8i64)
			let more_10: i64 = add.i64(k_3, 1i64)
			let inside_11: bool = lt.i64(last_8, m_2)
			let outside_12: bool = lt.i64(beyond_9, m_2)
			let wraps_13: bool = lt.i64(k_3, more_10)
			yield }}`)
	for name, want := range map[ir.Name]bool{11: true, 12: false, 13: false} {
		if f.Prover().Proves(ir.Var(name)) != want {
			t.Errorf("whether name %d is proved is not %v", name, want)
		}
	}
}

func TestNonNegativeSize(t *testing.T) {
	f := analysed(t, `
		let width_5: i64 = max.i64(k_3, 1i64)
		let row_6: i64 = quot.i64(i_4, width_5)
		let column_7: i64 = rem.i64(i_4, width_5)
		let byAny_8: i64 = quot.i64(i_4, k_3)
		let ofAny_9: i64 = rem.i64(k_3, width_5)
		let rest_10: i64 = sub.i64(n_1, i_4)
		let total_11: i64 = add.i64(rest_10, m_2)
		let square_12: i64 = mul.i64(m_2, m_2)
		let ofWrapped_13: i64 = quot.i64(square_12, 3i64)
		let rounded_14: i64 = convert{value: x_31}`)
	for name, want := range map[ir.Name]bool{
		2: true, 3: false, 4: true, 5: true, 6: true, 7: true, 8: false, 9: false, 10: true, 11: true, 12: true, 13: false, 14: false,
	} {
		if f.NonNegativeSize(ir.Var(name)) != want {
			t.Errorf("whether name %d is certainly not negative is not %v", name, want)
		}
	}
}

func TestEstimate(t *testing.T) {
	f := analysed(t, `
		let next_5: i64 = add.i64(i_4, 1i64)
		let area_6: i64 = mul.i64(next_5, m_2)
		let digit_7: i64 = mod.i64(k_3, 10i64)
		let less_8: i64 = min.i64(k_3, i_4)
		let more_9: i64 = max.i64(k_3, i_4)`)
	usable := func(name ir.Name) bool { return name <= 2 }
	n, m := ir.PolyOf(ir.Var(1)), ir.PolyOf(ir.Var(2))
	for name, want := range map[ir.Name]ir.Poly{4: n, 6: n.Mul(m).Add(m), 7: ir.PolyConst(9), 8: n} {
		if got, ok := f.Estimate(ir.Var(name), usable); !ok || !got.Same(want) {
			t.Errorf("name %d: got %v, %v, want %v", name, got, ok, want)
		}
	}
	if got, ok := f.Estimate(ir.Var(9), usable); ok {
		t.Errorf("what depends on an unusable name is estimated as %v", got)
	}
}

func TestAProofKnowsOnlyItsOwnScope(t *testing.T) {
	f := analysed(t, `
		let below_5: bool = lt.i64(k_3, m_2)
		let above_6: bool = lt.i64(m_2, k_3)
		let atMost_7: bool = le.i64(k_3, m_2)`)
	for _, arm := range []struct {
		assumed ir.Name
		follows bool
	}{{5, true}, {6, false}, {5, true}} {
		outside := f.Mark()
		f.Assume(ir.Var(arm.assumed), true)
		for range 2 { // the second question starts from what the first has learnt
			if f.Prover().Proves(ir.Var(7)) != arm.follows {
				t.Errorf("given name %d, whether k <= m is proved is not %v", arm.assumed, arm.follows)
			}
		}
		f.Release(outside)
	}
	if f.Prover().Proves(ir.Var(7)) {
		t.Error("an assumption outlives its scope")
	}
}

func TestBounds(t *testing.T) {
	prog, err := ir.Parse(`program{funs: [fun "f" (xs_1: [9i64]i64) : () {
		let = for{trips: 10i64, index: i_2: i64, body: {
			let rest_3: i64 = sub.i64(12i64, i_2)
			let area_4: i64 = mul.i64(rest_3, i_2)
			let read_5: i64 = xs_1[0i64]
			let digit_6: i64 = mod.i64(read_5, 7i64)
			let clamped_7: i64 = min.i64(read_5, rest_3)
			let next_8: i64 = add.i64(read_5, 1i64)
			yield }} yield }]}`)
	if err != nil {
		t.Fatal(err)
	}
	fun := prog.Funs[0]
	bounds := BoundsIn(ir.BuilderFor(fun, nil), fun.Body.Stms[0], func(name ir.Name) bool { return name > 1 }, nil)
	for name, want := range map[ir.Name]ir.Atom{2: Number(9), 3: Number(12), 4: Number(108), 5: Unknown, 6: Number(7), 7: Number(12), 8: Unknown} {
		if got := bounds.Most(ir.Var(name)); got != want {
			t.Errorf("name %d is bounded by %v, want %v", name, got, want)
		}
	}
	bounds.Caps[8] = Number(5)
	if got := bounds.Most(ir.Var(8)); got != Number(5) {
		t.Errorf("a size with a cap of 5 is bounded by %v", got)
	}
}
