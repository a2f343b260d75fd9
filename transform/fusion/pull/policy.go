package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// choose decides which reads are replaced, and reports whether any is.
func (p *puller) choose() bool {
	p.chosen = map[*ir.Stm]*site{}
	for _, maker := range p.maps {
		if maker.receives || !maker.isOnlyRead() {
			continue
		}
		possible := list.Filter(maker.products, p.isPossible)
		if maker.folds() {
			possible = list.Filter(possible, p.isCheaperAgain)
		} else if len(possible) < len(maker.products) || !p.isReadOnce(possible) {
			possible = slices.DeleteFunc(possible, func(made *product) bool { return !p.isTrivial(made) })
		}
		maker.flatViewFor = map[*ir.Stm]ir.Name{}
		for _, made := range possible {
			for _, at := range made.sites {
				p.accept(at)
			}
		}
	}
	return len(p.chosen) > 0
}

func (p *puller) accept(at *site) {
	p.chosen[at.stm] = at
	if at.isFlattened() && len(at.code.indices) > 1 && at.of.maker.onHost {
		p.flattenInputs(at)
	}
	p.noteReceivers(at)
}

func (p *puller) noteReceivers(at *site) {
	for _, l := range at.around {
		if receiver := p.producers[l.owner]; receiver != nil {
			receiver.receives = true
		}
	}
}

// isPossible also gives the sites their code.
func (p *puller) isPossible(made *product) bool {
	if made.escapes || len(made.sites) == 0 {
		return false
	}
	code := elementOf(made.maker.stm, made.name)
	if code == nil {
		return false
	}
	for _, at := range made.sites {
		at.code = code
	}
	last := made.sites[len(made.sites)-1].holder.end
	return !slices.ContainsFunc(code.reads, func(read *ir.Index) bool {
		return p.overwrites.FirstAfter(made.maker.span.start, read.Array) <= last
	})
}

// isReadOnce allows for the products of a tuple, which are read side by side.
func (p *puller) isReadOnce(products []*product) bool {
	first, reads := products[0].sites[0], map[*ir.Index]bool{}
	for _, made := range products {
		at := made.sites[0]
		if len(made.sites) > 1 || !at.isBeside(first) || at.code.fails() && !p.readsAll(at) {
			return false
		}
		list.Assign(reads, at.code.reads, true)
	}
	indices, distinct := p.indicesOf(first)
	var wanted []ir.Name
	for _, l := range first.around {
		if l.kind == sequential || l.kind == axis && l.index == 0 && !l.size.Is(1) {
			return false
		}
		if l.index != 0 {
			wanted = append(wanted, l.index)
		}
	}
	inOrder := slices.Equal(indices, wanted) && !slices.ContainsFunc(first.views, ir.Is[*ir.Rearrange])
	slices.Sort(indices)
	slices.Sort(wanted)
	loops := slices.ContainsFunc(products, func(made *product) bool { return made.sites[0].code.loops() })
	// The host would wait for each element that it reads, and a loop over arrays is
	// tiled and laid out best in a map of its own.
	if len(wanted) == 0 && (loops || len(reads) > 1) || loops && len(reads) > len(products) {
		return false
	}
	return distinct && slices.Equal(slices.Compact(indices), wanted) && (inOrder || len(reads) <= len(products) && !loops)
}

func isSameView(a, b *ir.Stm) bool {
	x, transposes := a.Exp.(*ir.Rearrange)
	if y, ok := b.Exp.(*ir.Rearrange); ok || transposes {
		return ok && transposes && slices.Equal(x.Perm, y.Perm)
	}
	return slices.Equal(a.Results[0].Type.Shape, b.Results[0].Type.Shape)
}

// readsAll reports whether a site reads every element, in order.
func (p *puller) readsAll(at *site) bool {
	around := slices.DeleteFunc(slices.Clone(at.around), func(l level) bool { return l.index == 0 && l.size.Is(1) })
	shape := p.b.Lookup(at.read.Array).Type.Shape
	for d, l := range around {
		if len(around) != len(shape) || l.index == 0 || at.read.Slice[d].Start.Name != l.index || l.size != shape[d] {
			return false
		}
	}
	return len(around) > 0 && !slices.ContainsFunc(at.views, ir.Is[*ir.Rearrange])
}

// indicesOf returns the indices around a site that choose its element, outermost
// dimension first, and whether different values of them choose different elements.
func (p *puller) indicesOf(at *site) (indices []ir.Name, distinct bool) {
	fixed := func(a ir.Atom) bool { return a.Name <= 0 || p.bornAt[a.Name] < at.holder.start }
	levelOf := func(a ir.Atom) int {
		return slices.IndexFunc(at.around, func(l level) bool { return l.index == a.Name })
	}
	var follow func(a ir.Atom, steps int) bool
	follow = func(a ir.Atom, steps int) bool {
		if fixed(a) {
			return true
		} else if levelOf(a) >= 0 {
			indices = append(indices, a.Name)
			return true
		}
		e := p.defs.Apply(a, prim.Add, prim.Sub, prim.Mul)
		switch {
		case e == nil || steps == 0:
			return false
		case fixed(e.Args[0]) || fixed(e.Args[1]):
			return follow(e.Args[0], steps-1) && follow(e.Args[1], steps-1)
		}
		// As in row*m + j, for a j that is below m.
		for i, j := range e.Args {
			row, l := p.defs.Apply(e.Args[1-i], prim.Mul), levelOf(j)
			if e.Op == prim.Add && l >= 0 && row != nil && slices.Contains(row.Args, at.around[l].size) {
				return follow(e.Args[1-i], steps-1) && follow(j, 0)
			}
		}
		return false
	}
	distinct = list.All(at.read.Slice, func(d ir.DimIndex) bool { return follow(d.Start, maxSteps) })
	return indices, distinct
}

// maxSteps is how far an index is followed.
const maxSteps = 6

// isTrivial reports whether an element is hardly dearer to compute than to read.
func (p *puller) isTrivial(made *product) bool {
	code := made.sites[0].code
	if !made.maker.onHost || code.fails() || code.loops() || len(code.reads) > 1 ||
		len(code.reads) == 1 && !ir.IsPoint(code.reads[0].Slice, code.indices) && !isColumnForGathers(made) {
		return false
	}
	return cost.IsAsCheapAsReading(code.body(), p.bytesOf(made.name)) && !slices.ContainsFunc(made.sites, p.isReused)
}

// isCheaperAgain reports whether the readers of a vector had better compute it again, as for the flags
// that one scan and one reduction both take. They save more bytes than they load, with little work.
func (p *puller) isCheaperAgain(made *product) bool {
	code, readers := made.sites[0].code, int64(len(made.sites))
	isOwn := func(read *ir.Index) bool { return ir.IsPoint(read.Slice, code.indices) }
	isAlong := func(at *site) bool { return len(at.views) == 0 && p.readsAll(at) && at.around[0].kind == axis }
	if len(code.indices) > 1 || code.fails() || code.loops() || !list.All(code.reads, isOwn) || !list.All(made.sites, isAlong) {
		return false
	}
	saved := (1 + readers) * p.bytesOf(made.name)
	for _, read := range code.reads {
		saved -= readers * p.bytesOf(read.Array)
	}
	return cost.IsWorthSaving(code.body(), saved/readers)
}

// bytesOf is the size of an element of an array.
func (p *puller) bytesOf(array ir.Name) int64 { return int64(p.b.Lookup(array).Type.Elem.Size()) }

// isColumnForGathers reports whether a product only copies a column, as one made by map (\row -> row[0]) does,
// and is read outside all loops. Its readers then find the columns of a row in one line of the cache.
func isColumnForGathers(made *product) bool {
	code := made.sites[0].code
	column := code.reads[0].Slice
	isConstant := func(d ir.DimIndex) bool { return !d.Start.IsVar() }
	inLoop := func(at *site) bool {
		return slices.ContainsFunc(at.around, func(l level) bool { return l.kind == sequential })
	}
	return len(code.stms) == 1 && len(column) > len(code.indices) && ir.IsPoint(column[:len(code.indices)], code.indices) &&
		list.All(column[len(code.indices):], isConstant) && !slices.ContainsFunc(made.sites, inLoop)
}

// isReused reports whether a kernel reads the same element for many values of an
// index. It then has little to gain from saved memory, and much to lose by more work.
func (p *puller) isReused(at *site) bool {
	inKernel := false
	for _, l := range at.around {
		if inKernel = inKernel || l.kind == axis; !inKernel || l.kind == arm || l.size.Is(1) {
			continue
		}
		if !slices.ContainsFunc(at.read.Slice, func(d ir.DimIndex) bool { return p.values.Varies(d.Start, l.index) }) {
			return true
		}
	}
	return false
}
