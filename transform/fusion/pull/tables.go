package pull

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// A table is a mapped array of two or more long dimensions. One that is only reduced may be far larger
// than all else in the program, so it is pulled in whatever order it is read, and whatever its
// elements take, as long as no dear work is done twice.

const (
	// maxTable bounds the statements of a table's nest.
	maxTable = 1000
	// maxPlaces is how many reductions may compute the same table, and maxShared the instructions
	// of an element that they may each repeat.
	maxPlaces = 4
	maxShared = 48
	// maxTiled is the most elements of a matrix product that are made so that it can be tiled.
	maxTiled = 1 << 27
)

func isTable(p ir.Param) bool {
	long := 0
	for _, size := range p.Type.Shape {
		if !regularity.IsSmall(size) {
			long++
		}
	}
	return long > 1
}

func makesTable(stm *ir.Stm) bool {
	return ir.Is[*ir.Sweep](stm) && (slices.ContainsFunc(stm.Results, isTable) || reducesRows(stm))
}

// foldsTable reports whether a table of the producer might be only reduced.
func (p *producer) foldsTable() bool {
	return slices.ContainsFunc(p.products, func(made *product) bool {
		return !made.escapes && isTable(p.stm.Results[ir.Position(p.stm.Results, made.name)]) &&
			list.All(made.sites, (*site).isFolded)
	})
}

// isFolded reports whether a site is in a reduction, a histogram or a thread's loop.
func (s *site) isFolded() bool {
	parallel := !s.of.maker.onHost
	return slices.ContainsFunc(s.around, func(l level) bool {
		parallel = parallel || l.kind == axis
		return l.kind == sequential && parallel || l.owner != nil && combines(l.owner)
	})
}

// replacements has the code that stands for some statements.
type replacements map[*ir.Stm][]*ir.Stm

func (r replacements) applied(b *ir.Builder, body *ir.Body) *ir.Body {
	return b.Rewrite(body, func(stm *ir.Stm) bool {
		b.Emit(r[stm]...)
		return r[stm] != nil
	})
}

// tablePuller is one round on the tables of a function.
type tablePuller struct {
	*puller
	instead replacements
	// tiled has the products that are made, in a version for small sizes.
	tiled map[ir.Name]bool
}

// plan pulls those arrays of a sweep that are only reduced, if it can.
func (p *tablePuller) plan(maker *producer) {
	var places [][]*site
	pulled := map[ir.Name]bool{}
	for _, made := range maker.products {
		if !isTable(p.b.Lookup(made.name)) || made.escapes || p.tiled[made.name] || len(made.sites) == 0 ||
			!list.All(made.sites, p.reducesOnce) {
			continue
		}
		pulled[made.name] = true
		for _, at := range made.sites {
			if i := slices.IndexFunc(places, func(place []*site) bool { return place[0].isBeside(at) }); i >= 0 {
				places[i] = append(places[i], at)
			} else {
				places = append(places, []*site{at})
			}
		}
	}
	if len(places) == 0 || len(places) > maxPlaces*len(pulled) || maker.receives || !isMovable(maker.stm) {
		return
	}
	sites := slices.Concat(places...)
	last := slices.MaxFunc(sites, func(x, y *site) int { return x.holder.end - y.holder.end })
	if p.overwrites.FirstAfter(maker.span.start, ir.Free(maker.stm)...) <= last.holder.end {
		return
	}
	t, code := newTable(p.b, maker.stm), replacements{}
	for _, place := range places {
		p.read(t.reader(), place, code)
	}
	extended := t.extended(maker.stm)
	if extended != maker.stm {
		code[maker.stm] = []*ir.Stm{extended}
	}
	t.countRemaining(extended, func(result ir.Param) bool { return !pulled[result.Name] })
	if t.failed || t.repeatsDearWork() {
		return
	}
	if t.isProduct() {
		if code = p.versions(maker.stm, sites, code); code == nil {
			return
		}
	}
	maps.Copy(p.instead, code)
	for _, at := range sites {
		p.noteReceivers(at)
	}
}

func isMovable(nest *ir.Stm) bool {
	return !ir.Exceeds(nest, maxTable) && !effects.Any(nest, effects.Accumulates|effects.Traces|effects.Hides)
}

// reducesOnce reports whether a site is folded, and meets no element twice.
func (p *tablePuller) reducesOnce(at *site) bool {
	var wanted []ir.Name
	for _, l := range at.around {
		if l.kind != arm && l.index == 0 && !l.size.Is(1) {
			return false
		}
		if l.index != 0 {
			wanted = append(wanted, l.index)
		}
	}
	indices, distinct := p.indicesOf(at)
	slices.Sort(indices)
	slices.Sort(wanted)
	return at.isFolded() && distinct && slices.Equal(slices.Compact(indices), wanted)
}

func combines(stm *ir.Stm) bool {
	if sweep, ok := stm.Exp.(*ir.Sweep); ok {
		return len(sweep.Reduces) > 0
	}
	return len(ir.ParallelOf(stm.Exp).Operators()) > 0
}

// read makes the code for sites that read side by side.
func (p *tablePuller) read(r *reader, place []*site, code replacements) {
	slices.SortFunc(place, func(x, y *site) int { return p.bornAt[x.stm.Results[0].Name] - p.bornAt[y.stm.Results[0].Name] })
	var indices []ir.Atom
	for _, at := range place {
		code[at.stm] = p.b.Collect(func() {
			defer p.b.Under(at.stm.Pos, at.certs())()
			if indices == nil {
				indices, _ = p.position(at)
			}
			p.b.Define(at.stm.Results, r.element(at.of.name, indices))
		})
	}
}

func (t *table) repeatsDearWork() bool {
	var repeated ir.Body
	for stm, runs := range t.runs {
		if runs > 1 {
			repeated.Stms = append(repeated.Stms, stm)
		}
	}
	size := cost.SizeOf(&repeated)
	return size.Dearest >= prim.Library || !size.Effects.Only(effects.Straight|effects.Slices) || !cost.AtMost(cost.Of(&repeated).Work, maxShared)
}

// isProduct reports whether an element has a long loop over two arrays, as that of a matrix product has.
func (t *table) isProduct() bool {
	for stm := range t.runs {
		if ir.Any(stm, func(loop *ir.Stm) bool {
			reads := 0
			if axes := ir.AxesOf(loop.Exp); axes != nil && !regularity.IsSmall(ir.Sizes(axes)...) {
				ir.Each(loop, func(inner *ir.Stm) {
					if effects.IsLoad(inner) {
						reads++
					}
				})
			}
			return reads > 1
		}) {
			return true
		}
	}
	return false
}

// versions returns code that makes a product after all where that is affordable, since only a map of
// its own is tiled both ways, and otherwise pulls it. It is nil unless one statement does all the reading.
func (p *tablePuller) versions(maker *ir.Stm, sites []*site, pulled replacements) replacements {
	b, holder := p.b, sites[0].holder.stm
	isRead := func(result ir.Param) bool {
		return slices.ContainsFunc(sites, func(at *site) bool { return at.of.name == result.Name })
	}
	if p.instead[holder] != nil || !list.All(maker.Results, isRead) ||
		!list.All(sites, func(at *site) bool { return at.holder.stm == holder && len(at.views) == 0 }) {
		return nil
	}
	both := &ir.Body{Stms: []*ir.Stm{maker, holder}, Results: ir.Atoms(holder.Results)}
	e := &ir.If{Then: ir.Copied(b, both), Else: ir.Copied(b, pulled.applied(b, both))}
	ir.Record(p.tiled, e.Then.Stms[0].Results, true)
	return replacements{maker: {}, holder: b.Collect(func() {
		defer b.Under(holder.Pos, nil)()
		e.Cond = b.Apply(prim.Le, b.Poly(ir.Product(maker.Results[0].Type.Shape...)), ir.Int(maxTiled))
		b.Bind(holder.Results, e)
	})}
}
