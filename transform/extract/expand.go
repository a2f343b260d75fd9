package extract

import (
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// expand returns, for each value, an array of it over the points of n.
func (f *nestExtractor) expand(n nest, values []ir.Atom) []ir.Atom {
	if n.depth() == 0 {
		return values
	}
	arrays := make([]ir.Atom, len(values))
	var slots []int
	var computed []ir.Atom
	for i, value := range values {
		switch {
		case f.isExpanded(n, value):
			arrays[i] = f.expansions[f.RecipeOf(value.Name)].array
		case f.expansionBehind(n, value.Name).IsVar():
			arrays[i] = f.reshapeExpansion(n, value)
		case f.transposesExpansion(n, value):
			arrays[i] = f.transposeExpansion(n, value)
		case !n.outerOnly && !regularity.IsSmall(f.b.TypeOf(value).Shape...) && !f.IsPending(value):
			arrays[i] = f.elementwise(n, f.b.TypeOf(value).Shape, func(indices []ir.Atom) ir.Atom { return f.b.At(value, indices...) })
		default:
			slots, computed = append(slots, i), append(computed, value)
		}
	}
	for i, array := range f.segMap(n, &ir.Body{Results: computed}) {
		arrays[slots[i]] = array
	}
	return arrays
}

// expandFresh is like expand, but no two of the arrays share memory.
func (f *nestExtractor) expandFresh(n nest, values []ir.Atom) []ir.Atom {
	arrays := f.expand(n, values)
	taken := map[ir.Name]bool{}
	for i, array := range arrays {
		if root := f.sharing.Class(array.Name); taken[root] {
			arrays[i] = f.b.Copy(array)
		} else {
			taken[root] = true
		}
	}
	return arrays
}

func (f *nestExtractor) isExpanded(n nest, value ir.Atom) bool {
	return f.expansions[f.RecipeOf(value.Name)].depth == n.depth()
}

// expansionBehind returns the expanded array whose rows are an array under another name or in
// another regular shape, if there is one.
func (f *nestExtractor) expansionBehind(n nest, array ir.Name) ir.Atom {
	for !f.isExpanded(n, ir.Var(array)) {
		stm := f.Renames(array)
		if stm == nil || !stm.Results[0].Type.IsArray() || f.AnyVaries(stm.Results[0].Type.Shape...) {
			return ir.Atom{}
		}
		array = ir.SourceOf(stm.Exp, 0)
	}
	return f.expansions[f.RecipeOf(array)].array
}

// reshapeExpansion expands an array that has an expansionBehind it, and copies nothing.
func (f *nestExtractor) reshapeExpansion(n nest, array ir.Atom) ir.Atom {
	whole := f.expansionBehind(n, array.Name)
	for name := array.Name; !f.isExpanded(n, ir.Var(name)); name = ir.SourceOf(f.Renames(name).Exp, 0) {
		n = n.after(f.Renames(name).Certs)
	}
	n = f.checked(n, f.b.TypeOf(array).Shape...)
	results := f.arraysFor(n, []ir.Atom{array})
	f.b.Emit(&ir.Stm{Certs: f.receipts(n, n.certs), Exp: &ir.Reshape{Array: whole.Name}, Results: results, Pos: f.b.Pos})
	f.sharing.Join(results[0].Name, whole.Name)
	return results[0].Atom()
}

// transposesExpansion reports whether a value is a transpose of an expanded array, under no check of its own point.
func (f *nestExtractor) transposesExpansion(n nest, value ir.Atom) bool {
	r := f.RecipeOf(value.Name)
	if r == nil || len(r.Stms) != 1 || f.inGroup || !ir.Is[*ir.Rearrange](r.Stms[0]) || f.IsPending(value) {
		return false
	}
	return f.isExpanded(n, ir.Var(ir.SourceOf(r.Stms[0].Exp, 0))) && len(f.guards(n.after(r.Stms[0].Certs))) == 0
}

// transposeExpansion expands such a value by a copy of the host's, which goes by tiles where a kernel would gather.
func (f *nestExtractor) transposeExpansion(n nest, value ir.Atom) ir.Atom {
	stm := f.RecipeOf(value.Name).Stms[0]
	e, perm := stm.Exp.(*ir.Rearrange), ir.InOrder(n.depth())
	for _, dim := range e.Perm {
		perm = append(perm, n.depth()+dim)
	}
	defer f.b.Under(stm.Pos, f.hostCerts(n.after(stm.Certs)))()
	return f.b.Copy(f.b.Rearrange(f.expand(n, []ir.Atom{ir.Var(e.Array)})[0], perm))
}

// receipts returns certificates of the host that stand for its own in n, and for these of every point.
func (f *nestExtractor) receipts(n nest, certs []ir.Name) []ir.Name {
	receipts := f.hostCerts(n.after(certs))
	for _, each := range f.expand(n, ir.Vars(f.guards(nest{certs: certs}))) {
		receipts = append(receipts, f.b.Let("", ir.Scalar(prim.Unit), &ir.Receipt{Of: each.Name}).Name)
	}
	return receipts
}

// elementwise makes an array of this shape at each point of n, with a thread for each element.
func (f *nestExtractor) elementwise(n nest, shape []ir.Atom, element func(indices []ir.Atom) ir.Atom) ir.Atom {
	inner := f.over(n, shape)
	return f.segMap(inner, f.b.Body(func() []ir.Atom { return []ir.Atom{element(inner.indices()[n.depth():])} }))[0]
}

// over returns n with an axis for each size.
func (f *nestExtractor) over(n nest, sizes []ir.Atom) nest {
	for _, size := range sizes {
		n = f.within(n, f.b.Axis(size))
	}
	return n
}
