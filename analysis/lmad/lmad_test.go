package lmad

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
)

// scene has the sizes n and m, a loop index i below n, the unknown k, and next = i+1.
type scene struct {
	known            *ranges.Facts
	n, m, i, k, next ir.Poly
}

func newScene(t *testing.T) scene {
	prog, err := ir.Parse(`program{funs: [fun "f" (n_1: i64, m_2: i64, k_3: i64, xs: [n_1][m_2]i32) : () {
		let = for{trips: n_1, index: i_4: i64, body: { let next_5: i64 = add.i64(i_4, 1i64) yield }} yield }]}`)
	if err != nil {
		t.Fatal(err)
	}
	of := func(name ir.Name) ir.Poly { return ir.PolyOf(ir.Var(name)) }
	return scene{known: ranges.Of(prog.Funs[0], nil), n: of(1), m: of(2), k: of(3), i: of(4), next: of(5)}
}

var c = ir.PolyConst

// set takes an offset, and then a size and a stride for each dimension.
func set(offset ir.Poly, dims ...ir.Poly) LMAD {
	l := LMAD{Offset: offset}
	for d := 0; d < len(dims); d += 2 {
		l.Shape, l.Strides = append(l.Shape, dims[d]), append(l.Strides, dims[d+1])
	}
	return l
}

func TestDisjoint(t *testing.T) {
	s := newScene(t)
	row := func(r ir.Poly) LMAD { return set(r.Mul(s.m), s.m, c(1)) }
	column := func(j ir.Poly) LMAD { return set(j, s.n, s.m) }
	tile := func(r, j, rows, columns ir.Poly) LMAD { return set(r.Mul(s.m).Add(j), rows, s.m, columns, c(1)) }
	inside := []ir.Poly{s.k, s.m.Sub(s.k).Sub(c(2))} // columns k and k+1 exist
	for name, test := range map[string]struct {
		a, b  LMAD
		facts []ir.Poly
		want  bool
	}{
		"neighbouring rows":     {row(s.i), row(s.next), nil, true},
		"one row":               {row(s.i), row(s.next.Sub(c(1))), nil, false},
		"unrelated rows":        {row(s.i), row(s.k), nil, false},
		"parts":                 {set(c(0), s.n, c(1)), set(s.n, s.m, c(1)), nil, true},
		"parts that touch":      {set(c(0), s.n.Add(c(1)), c(1)), set(s.n, s.m, c(1)), nil, false},
		"even and odd":          {set(c(0), s.n, c(2)), set(c(1), s.m, c(2)), nil, true},
		"columns":               {column(s.k), column(s.k.Add(c(1))), inside, true},
		"columns that wrap":     {column(s.k), column(s.k.Add(c(1))), nil, false},
		"row and column":        {row(s.i), column(s.k), inside, false},
		"tiles side by side":    {tile(c(0), c(0), s.n, s.k), tile(s.i, s.k, c(2), s.m.Sub(s.k)), inside, true},
		"tiles with an edge":    {tile(c(0), c(0), s.n, s.k.Add(c(1))), tile(s.i, s.k, c(2), s.m.Sub(s.k)), inside, false},
		"constant tiles":        {set(c(17), c(3), c(10), c(3), c(1)), set(c(23), c(3), c(10), c(4), c(1)), nil, true},
		"a factor of two terms": {set(s.i, s.i, s.k), set(s.m.Mul(s.i).Add(c(1))), inside, true},
		"an index below n":      {set(s.i.Add(s.n)), set(s.i), nil, true},
		"backwards and before":  {set(s.i, s.next, c(-1)), set(s.next), nil, true},
	} {
		if got := Disjoint(s.known, test.a, test.b, test.facts); got != test.want || got != Disjoint(s.known, test.b, test.a, test.facts) {
			t.Errorf("%s: got %v, want %v both ways", name, got, test.want)
		}
	}
}

// TestBlocksOfAFactorisation has the blocks below the diagonal block k of an n by n matrix of
// 32 by 32 blocks, and an element to the right of those, with all the facts that slices repeat.
func TestBlocksOfAFactorisation(t *testing.T) {
	prog, err := ir.Parse(`program{funs: [fun "f" (n_1: i64) : () {
		let = for{trips: n_1, index: k_2: i64, body: {
		let first_3: i64 = add.i64(k_2, 1i64) let rest_4: i64 = sub.i64(n_1, first_3)
		let = for{trips: rest_4, index: i_5: i64, body: { let row_6: i64 = add.i64(first_3, i_5)
		let = for{trips: rest_4, index: j_7: i64, body: { let column_8: i64 = add.i64(first_3, j_7)
		let = for{trips: 1024i64, index: within_9: i64, body: { yield }} yield }} yield }} yield }} yield }]}`)
	if err != nil {
		t.Fatal(err)
	}
	of := func(name ir.Name) ir.Poly { return ir.PolyOf(ir.Var(name)) }
	known, n, rest := ranges.Of(prog.Funs[0], nil), ir.Var(1), ir.Var(4)
	block := func(row, column ir.Name) ir.Poly { return of(row).Mul(of(1)).Add(of(column)).Mul(c(1024)) }
	given := slices.Concat(
		InBounds([]ir.Atom{n, n}, []ir.DimIndex{ir.Span(ir.Var(3), rest, ir.Int(1)), ir.At(ir.Var(2))}),
		InBounds([]ir.Atom{n, n}, []ir.DimIndex{ir.At(ir.Var(6)), ir.At(ir.Var(8))}))
	below := set(block(3, 2), of(4), of(1).Mul(c(1024)), c(32), c(32), c(32), c(1))
	if !Disjoint(known, below, set(block(6, 8).Add(of(9))), slices.Repeat(given, 3)) {
		t.Error("a column of blocks is not seen to miss those to its right")
	}
	if Disjoint(known, below, set(block(6, 2).Add(of(9))), given) {
		t.Error("a column of blocks is said to miss one of its own")
	}
}

func TestInjective(t *testing.T) {
	s := newScene(t)
	if !Injective(s.known, set(s.k, s.n, s.m, s.m, c(1)), nil) || !Injective(s.known, set(c(0), c(3), c(1), c(4), c(3)), nil) {
		t.Error("a dense layout is not seen to be injective")
	}
	if Injective(s.known, set(c(0), s.n, s.k), nil) || Injective(s.known, set(c(0), c(3), c(2), c(3), c(1)), nil) {
		t.Error("a layout that may repeat an address is called injective")
	}
}

func addresses(l LMAD, value func(ir.Name) int64) []int64 {
	all := []int64{l.Offset.Eval(value)}
	for d, size := range l.Shape {
		var more []int64
		for i := range size.Eval(value) {
			for _, at := range all {
				more = append(more, at+i*l.Strides[d].Eval(value))
			}
		}
		all = more
	}
	return all
}

// TestDisjointIsNeverWrong tries every small value on random sets that it calls disjoint.
func TestDisjointIsNeverWrong(t *testing.T) {
	s, random := newScene(t), rand.New(rand.NewPCG(3, 4))
	pick := func(from ...ir.Poly) ir.Poly { return from[random.IntN(len(from))] }
	number := func() ir.Poly { return pick(c(0), c(1), c(2), c(-1), s.i, s.next, s.k, s.n, s.m.Sub(c(1))) }
	randomSet := func() LMAD {
		l := LMAD{Offset: number().Mul(pick(s.m, s.m, c(3))).Add(number())}
		for range random.IntN(3) {
			l.Shape = append(l.Shape, pick(c(1), c(2), s.n, s.m, s.i, s.k, s.m.Sub(s.k)))
			l.Strides = append(l.Strides, pick(c(1), c(1), c(-1), c(2), c(3), s.m, s.m, s.k, s.m.Mul(s.n)))
		}
		return l
	}
	proved := 0
	for range 1500 {
		a, b, fact := randomSet(), randomSet(), pick(c(0), s.k, s.m.Sub(s.k).Sub(c(1)))
		if !Disjoint(s.known, a, b, []ir.Poly{fact}) {
			continue
		}
		proved++
		for point := range int64(5 * 5 * 7 * 4) {
			n, m, k, i := point%5, point/5%5, point/25%7-2, point/175
			value := func(name ir.Name) int64 { return [...]int64{1: n, m, k, i, i + 1}[name] }
			if i >= n || fact.Eval(value) < 0 {
				continue
			}
			taken := map[int64]bool{}
			for _, at := range addresses(a, value) {
				taken[at] = true
			}
			for _, at := range addresses(b, value) {
				if taken[at] {
					t.Fatalf("%v and %v share %d at n=%d m=%d k=%d i=%d", a, b, at, n, m, k, i)
				}
			}
		}
	}
	if proved < 100 {
		t.Errorf("only %d pairs were proved disjoint", proved)
	}
}
