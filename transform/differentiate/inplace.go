package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// The return pass needs arrays as they were before they were updated. Mostly the forward
// pass updates a copy, which costs no more than making the array did. The state of a loop
// is different: if a chain of updates leads from it to its next value, the forward pass
// saves what each overwrites, and the return pass writes that back.

// link is an update, or a branch or loop that holds a chain.
type link struct {
	stm *ir.Stm
	// The result at position takes over the memory of consumed.
	position int
	consumed ir.Name
	updates  []*ir.Update
}

// chainOf returns the links that lead to a result of a body, and the array where they start.
func chainOf(body *ir.Body, position int) (links []link, start ir.Name) {
	start = body.Results[position].Name
	for _, stm := range slices.Backward(body.Stms) {
		if at := slices.IndexFunc(stm.Results, func(p ir.Param) bool { return p.Name == start }); at >= 0 {
			l := linkOf(stm, at)
			if l.updates == nil {
				return nil, 0
			}
			links, start = append(links, l), l.consumed
		}
	}
	return links, start
}

// linkOf has no updates if the statement is no link.
func linkOf(stm *ir.Stm, position int) link {
	l := link{stm: stm, position: position}
	follow := func(body *ir.Body) ir.Name {
		links, start := chainOf(body, position)
		for _, inner := range links {
			l.updates = append(l.updates, inner.updates...)
		}
		return start
	}
	switch e := stm.Exp.(type) {
	case *ir.Update:
		l.consumed, l.updates = e.Array, []*ir.Update{e}
	case *ir.If:
		if l.consumed = follow(e.Then); l.consumed == 0 || follow(e.Else) != l.consumed {
			return link{}
		}
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		if l.consumed = init[position].Name; follow(body) != state[position].Name {
			return link{}
		}
	default:
	}
	if slices.ContainsFunc(stm.Results[:position], func(p ir.Param) bool { return isSizeIn(p, stm.Results[position:position+1]) }) {
		return link{}
	}
	return l
}

// region is a part of an array, and what it held.
type region struct {
	slice []ir.DimIndex
	// guarded is set if the fixed positions may be out of range.
	guarded bool
	old     ir.Atom
}

// regionsOf covers what a link overwrites by regions that are known before it runs, and
// emits their indices. Where an update has an index from inside the link, or a size that
// is not steady, its region has the whole dimension.
func (r *puller) regionsOf(l link, steady func(ir.Atom) bool) (regions []region) {
	_, direct := l.stm.Exp.(*ir.Update)
	outer := ir.Free(l.stm)
	c := arithmetic{r.emitter, r.integers, func(name ir.Name) bool { return !slices.Contains(outer, name) }, 0, map[ir.Name]ir.Atom{}}
	shape := r.Lookup(l.consumed).Type.Shape
	for _, update := range l.updates {
		slice := slices.Clone(update.Slice)
		for i, d := range slice {
			if d.Fixed && c.invariant(d.Start) {
				slice[i].Start = c.atZero(d.Start)
			} else if d.Fixed || !direct || !steady(d.Count) {
				slice[i] = whole(shape[i])
			}
		}
		if slice = trimmed(slice, shape); !slices.ContainsFunc(regions, func(g region) bool { return slices.Equal(g.slice, slice) }) {
			regions = append(regions, region{slice: slice, guarded: !direct})
		}
	}
	return regions
}

// save emits copies of the regions of the array that a link consumes.
func (r *puller) save(l link, regions []region) []region {
	defer r.under(l.stm.Pos, l.stm.Certs)()
	array := ir.Var(l.consumed)
	t := r.TypeOf(array)
	for i, g := range regions {
		read := func() []ir.Atom { return []ir.Atom{r.Copy(r.Index(array, g.slice...))} }
		if g.guarded {
			regions[i].old = r.choose(r.fixedInside(g.slice, t.Shape), read, func() []ir.Atom { return []ir.Atom{r.zeros(ir.SliceType(t, g.slice))} })[0]
		} else {
			regions[i].old = read()[0]
		}
	}
	return regions
}

// writeBack consumes an array, and returns it with what the regions held.
func (b emitter) writeBack(array ir.Atom, regions []region) ir.Atom {
	for _, g := range regions {
		write := func() []ir.Atom { return []ir.Atom{b.update(array, g.slice, g.old)} }
		if g.guarded {
			array = b.choose(b.fixedInside(g.slice, b.TypeOf(array).Shape), write, just(array))[0]
		} else {
			array = write()[0]
		}
	}
	return array
}

// undo takes the result at a position back to the array that its statement consumed.
type undo struct {
	position int
	consumed ir.Name
	regions  []region
}

func (r *puller) saveOverwritten(t *trail, stm *ir.Stm) (undos []undo) {
	for i, result := range stm.Results {
		if consumed := t.links[result.Name]; consumed != 0 {
			l := linkOf(stm, i)
			undos = append(undos, undo{i, consumed, r.save(l, r.regionsOf(l, func(ir.Atom) bool { return true }))})
		}
	}
	return undos
}

func (s *scope) current(array ir.Atom) ir.Atom {
	if restored, ok := s.restored[array.Name]; ok {
		return restored
	}
	return array
}

func (r *puller) current(array ir.Atom) ir.Atom { return r.scope.current(array) }

// restore makes another name stand for an array from here on.
func (r *puller) restore(array ir.Name, restored ir.Atom) {
	r.scope.restored[array], r.originals[restored.Name] = restored, r.original(ir.Var(array))
	r.mark(r.Lookup(restored.Name), r.set[array])
}

func (r *puller) undo(stm *ir.Stm, u undo) {
	r.restore(u.consumed, r.writeBack(r.current(stm.Results[u.position].Atom()), u.regions))
}

// detached renames the results of a statement that may alias an array of a chain, since
// restoring the array would not bring them back. The function then binds copies of them.
func (r *puller) detached(t *trail, stm *ir.Stm) (_ *ir.Stm, finish func()) {
	if len(t.inPlace) == 0 || !slices.ContainsFunc(stm.Results, isArray) || ir.AliasingOf(stm.Exp, r.program.signatures).Results == ir.Fresh {
		return stm, func() {}
	}
	classes, tied := r.classesIn(stm), map[ir.Name]bool{}
	for _, name := range ir.Free(stm) {
		if t.inPlace[name] {
			tied[classes.Class(name)] = true
		}
	}
	positions := where(stm.Results, func(p ir.Param) bool { return !t.inPlace[p.Name] && tied[classes.Class(p.Name)] })
	results := slices.Clone(stm.Results)
	for _, i := range positions {
		results[i] = r.Param("", results[i].Type)
	}
	return withExp(stm, results, stm.Exp), func() {
		for _, i := range positions {
			r.Bind(stm.Results[i:i+1:i+1], &ir.Manifest{Array: results[i].Name})
		}
	}
}
