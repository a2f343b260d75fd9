package tables

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	mostAxes  = 8
	mostCells = 1 << 18
	// cellsPerLink keeps a table in proportion to its chain. Up to denseCellsPerLink, a cell for
	// every value is preferred to a search.
	cellsPerLink      = 64
	denseCellsPerLink = 16
)

// grid has an axis for each variable that a chain tests. Its cells are numbered row-major.
type grid []*axis

// axis cuts the values of a variable into classes, which no test tells apart.
type axis struct {
	variable ir.Name
	elem     prim.Type
	// cuts has the first ordinal of each class but the first. Once settled, they are in sorted too.
	cuts   map[uint64]bool
	sorted []uint64
}

func (g grid) cells() int {
	cells := 1
	for _, a := range g {
		cells = min(cells*(len(a.cuts)+1), mostCells+1)
	}
	return cells
}

func (g grid) position(variable ir.Name) int {
	return slices.IndexFunc(g, func(a *axis) bool { return a.variable == variable })
}

// cut refines the grid until a condition has one value in each cell.
func (g *grid) cut(b *ir.Builder, c condition) {
	for _, bound := range slices.Concat(c...) {
		if g.position(bound.variable) < 0 {
			*g = append(*g, &axis{variable: bound.variable, elem: b.Lookup(bound.variable).Type.Elem, cuts: map[uint64]bool{}})
		}
		a := (*g)[g.position(bound.variable)]
		if bound.first > 0 {
			a.cuts[bound.first] = true
		}
		if bound.last < lastOrdinal(a.elem) {
			a.cuts[bound.last+1] = true
		}
	}
}

// settle ends the cutting. It gives each value between an axis's cuts a class, if the cells stay within a limit.
func (g grid) settle(limit int) {
	for _, a := range g {
		if a.sorted = slices.Sorted(maps.Keys(a.cuts)); len(a.sorted) == 0 {
			continue
		}
		first, last := a.sorted[0], a.sorted[len(a.sorted)-1]
		if others := g.cells() / a.classes(); last-first < uint64(min(limit, mostCells/2)/others) {
			for cut := first; cut < last; cut++ {
				a.cuts[cut] = true
			}
			a.sorted = slices.Sorted(maps.Keys(a.cuts))
		}
	}
}

func (a *axis) classes() int { return len(a.sorted) + 1 }

func (a *axis) classOf(ordinal uint64) int {
	class, isCut := slices.BinarySearch(a.sorted, ordinal)
	if isCut {
		class++
	}
	return class
}

// firstHolding returns, for each cell, the index of the first condition that holds there, or else their number.
func (g grid) firstHolding(conditions []condition) []int {
	cells := g.cells()
	winners := slices.Repeat([]int{len(conditions)}, cells)
	// skip leads from a cell that is decided to a later one, so that overlapping boxes cost no more.
	skip := ir.InOrder(cells + 1)
	undecided := func(cell int) int {
		for ; skip[cell] != cell; cell = skip[cell] {
			skip[cell] = skip[skip[cell]]
		}
		return cell
	}
	for i, c := range conditions {
		for _, b := range c {
			g.eachRun(b, 0, func(first, last int) {
				for cell := undecided(first); cell <= last; cell = undecided(cell) {
					winners[cell], skip[cell] = i, cell+1
				}
			})
		}
	}
	return winners
}

// eachRun visits the runs of consecutive cells in a box. The grid is a row of a larger one, with this number.
func (g grid) eachRun(b box, row int, visit func(first, last int)) {
	if len(g) == 0 {
		visit(row, row)
		return
	}
	a := g[0]
	first, last := 0, a.classes()-1
	for _, bound := range b {
		if bound.variable == a.variable {
			first, last = max(first, a.classOf(bound.first)), min(last, a.classOf(bound.last))
		}
	}
	if row *= a.classes(); len(g) == 1 {
		visit(row+first, row+last)
		return
	}
	for class := first; class <= last; class++ {
		g[1:].eachRun(b, row+class, visit)
	}
}

// cellOf emits the i64 number of the cell that the variables are in.
func (f *function) cellOf(g grid) ir.Atom {
	cell := ir.Int(0)
	for _, a := range g {
		cell = f.b.Apply(prim.Add, f.b.Apply(prim.Mul, cell, ir.Int(int64(a.classes()))), f.classOf(a))
	}
	return cell
}

// classOf emits the i64 class of an axis's variable: a subtraction if the cuts are
// consecutive, and else a binary search without branches.
func (f *function) classOf(a *axis) ir.Atom {
	if len(a.sorted) == 0 {
		return ir.Int(0)
	}
	b, key := f.b, f.keyOf(a)
	t := b.TypeOf(key).Elem
	keyAt := func(position uint64) prim.Value { return prim.FromBits(t, position^ordinal(prim.FromBits(t, 0))) }
	if first, last := a.sorted[0], a.sorted[len(a.sorted)-1]; last-first == uint64(len(a.sorted)-1) {
		clamped := b.Apply(prim.Min, b.Apply(prim.Max, key, ir.Const(keyAt(first-1))), ir.Const(keyAt(last)))
		return b.Apply(prim.Sub, b.Convert(prim.I64, clamped), ir.Int(keyAt(first-1).Int()))
	}
	starts := []prim.Value{keyAt(0)}
	for _, cut := range a.sorted {
		starts = append(starts, keyAt(cut))
	}
	startOf, class := f.reader(starts), ir.Int(0)
	// The first step leaves a power of two to search, on either side.
	rest := int64(1) << (bits.Len(uint(len(a.sorted))) - 1)
	for step := int64(a.classes()) - rest; step > 0; step, rest = rest/2, rest/2 {
		next := b.Apply(prim.Add, class, ir.Int(step))
		class = b.Apply(prim.Select, b.Apply(prim.Le, startOf(next), key), next, class)
	}
	return class
}

// keyOf emits an integer that has the same ordinal as an axis's variable.
func (f *function) keyOf(a *axis) ir.Atom {
	b, x := f.b, ir.Var(a.variable)
	switch {
	case a.elem == prim.Bool:
		return b.Convert(prim.U32, x)
	case a.elem.IsFloat():
		t := a.elem.Signed()
		raw := b.Let("", ir.Scalar(t), &ir.Bitcast{Value: x})
		mirrored := b.Apply(prim.Xor, raw, ir.Const(prim.FromBits(t, signBit(t)-1)))
		return b.Apply(prim.Select, b.Apply(prim.Lt, raw, ir.Const(prim.FromBits(t, 0))), mirrored, raw)
	default:
		return x
	}
}
