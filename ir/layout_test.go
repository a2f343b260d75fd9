package ir

import "testing"

func TestPolynomialsHaveOneForm(t *testing.T) {
	n, m := PolyOf(Var(1)), PolyOf(Var(2))
	if product, squares := n.Add(m).Mul(n.Sub(m)), Product(Var(1), Var(1)).Sub(Product(Var(2), Var(2))); !Equal(product, squares) {
		t.Errorf("%s is not %s", Print(product), Print(squares))
	}
	if n.Same(m) {
		t.Error("two variables are the same")
	}
	known := Substitute(n.Mul(m).Add(PolyConst(1)), map[Name]Atom{1: Int(3), 2: Int(-4)})
	if got, ok := known.Int(); !ok || got != -11 {
		t.Errorf("got %d, %v", got, ok)
	}
	if got := n.Mul(m).Add(m).Eval(func(name Name) int64 { return 10 * int64(name) }); got != 220 {
		t.Errorf("got %d", got)
	}
}

func TestViewsComposeLayouts(t *testing.T) {
	matrix := RowMajor(9, []Atom{Var(1), Var(2)})
	for want, place := range map[string]*Place{
		"_9(0i64; _2, 1i64)":           matrix,
		"_9(0i64; 1i64, _1)":           Ordered(9, []Atom{Var(1), Var(2)}, []int{1, 0}),
		"_9(0i64; 1i64, _2)":           matrix.Rearrange([]int{1, 0}),
		"_9(_2*_3; 1i64)":              matrix.Slice([]DimIndex{At(Var(3))}),
		"_9(3i64 + 4i64*_2; -2i64*_2)": matrix.Slice([]DimIndex{Span(Int(4), Int(2), Int(-2)), At(Int(3))}),
		"_9(_2; _2*_3, 2i64*_2, 1i64)": matrix.FlatSlice(Int(1), []Atom{Var(3), Int(2)}),
	} {
		if got := Print(place); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
