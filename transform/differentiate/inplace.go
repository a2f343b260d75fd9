package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// The return pass needs arrays as they were before they were updated. Mostly the forward
// pass updates a copy, which costs no more than making the array did. The state of a loop
// is different: if a chain of updates leads from it to its next value, the forward pass
// saves what each overwrites, and the return pass writes that back.

// link is an update or a scatter, or a branch or loop that holds a chain.
type link struct {
	stm *ir.Stm
	// The result at position takes over the memory of consumed.
	position int
	consumed ir.Name
	// slices are those of all the updates within. A scatter counts as one of everything.
	slices [][]ir.DimIndex
}

// chainOf returns the links that lead to a result of a body, and the array where they start.
func chainOf(body *ir.Body, position int) (links []link, start ir.Name) {
	start = body.Results[position].Name
	for _, stm := range slices.Backward(body.Stms) {
		if at := ir.Position(stm.Results, start); at >= 0 {
			l := linkOf(stm, at)
			if l.slices == nil {
				return nil, 0
			}
			links, start = append(links, l), l.consumed
		}
	}
	return links, start
}

// observedLinks is chainOf without the last updates, if nothing reads what they make. On
// a copy those are dead code, and need not be done and undone.
func observedLinks(body *ir.Body, position int) []link {
	links, _ := chainOf(body, position)
	used := uses.In(body)
	for len(links) > 0 && !ir.IsControl(links[0].stm.Exp) && len(links[0].stm.Results) == 1 && used[links[0].stm.Results[0].Name] == 1 {
		links = links[1:]
	}
	return links
}

// linkOf has no slices if the statement is no link.
func linkOf(stm *ir.Stm, position int) link {
	l := link{stm: stm, position: position}
	follow := func(body *ir.Body) ir.Name {
		links, start := chainOf(body, position)
		for _, inner := range links {
			l.slices = append(l.slices, inner.slices...)
		}
		return start
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Update:
		l.consumed, l.slices = e.Array, [][]ir.DimIndex{e.Slice}
	case *ir.Scatter:
		if target := e.Targets[0]; len(e.Targets) == 1 && (target.Combine == nil || primitiveOf(target.Combine) == prim.Add) {
			l.consumed, l.slices = target.Dests[position], [][]ir.DimIndex{nil}
		}
	case *ir.If:
		if l.consumed = follow(e.Then); l.consumed == 0 || follow(e.Else) != l.consumed {
			return link{}
		}
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		if l.consumed = init[position].Name; follow(body) != state[position].Name {
			return link{}
		}
	}
	if stm.Results[position].Type.HasSizeIn(stm.Results[:position]) {
		return link{}
	}
	return l
}

// region is a part of an array, and what it held.
type region struct {
	slice []ir.DimIndex
	// scattered, if set, has an array for each index of many places, instead of the slice.
	scattered []ir.Atom
	// when, if present, tells whether there is such a part.
	when ir.Atom
	old  ir.Atom
}

func (g region) isWhole() bool { return len(g.slice)+len(g.scattered) == 0 }

// changed returns the region with each of its values changed, except for sizes.
func (g region) changed(change func(ir.Atom) ir.Atom) region {
	ifPresent := func(a ir.Atom) ir.Atom {
		if !present(a) {
			return none
		}
		return change(a)
	}
	slice := list.Map(g.slice, func(d ir.DimIndex) ir.DimIndex {
		d.Start, d.Stride = change(d.Start), ifPresent(d.Stride)
		return d
	})
	return region{slice, list.Map(g.scattered, change), ifPresent(g.when), change(g.old)}
}

// logged emits copies of what the link to a result of a statement will overwrite, and lists
// them last first. A branch makes them itself, so it returns the statement to run instead.
// The regions have only steady sizes.
func (r *puller) logged(stm *ir.Stm, position int, steady func(ir.Atom) bool) (*ir.Stm, []region) {
	defer r.Under(stm.Pos, stm.Certs)()
	l := linkOf(stm, position)
	array := ir.Var(l.consumed)
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		return r.loggedBranch(stm, e, position, steady)
	case *ir.Scatter:
		if n, rank := e.Axis.Size, e.Targets[0].Rank; steady(n) {
			all := r.Tabulate(n, func(i ir.Atom) []ir.Atom {
				indices := r.Inline(pruned(e.Body, e.Body.Results[:rank]), map[ir.Name]ir.Atom{e.Axis.Index.Name: i})
				return append(slices.Clip(indices), r.readOrZeros(array, indices))
			})
			return stm, []region{{scattered: all[:rank], old: all[rank]}}
		}
	}
	t := r.TypeOf(array)
	return stm, list.Map(r.covering(l, steady), func(slice []ir.DimIndex) region {
		read := func() []ir.Atom { return []ir.Atom{r.Copy(r.Index(array, slice...))} }
		if ir.Is[*ir.Update](stm) {
			return region{slice: slice, old: read()[0]}
		}
		when := r.fixedInside(slice, t.Shape)
		return region{slice: slice, when: when, old: r.If(when, read, r.justZeros(ir.SliceType(t, slice)))[0]}
	})
}

// covering emits slices that hold all that a link overwrites. They have the whole of each
// dimension in which an update's place is not known before the link runs.
func (r *puller) covering(l link, steady func(ir.Atom) bool) (cover [][]ir.DimIndex) {
	direct := ir.Is[*ir.Update](l.stm)
	c := r.arithmeticIn(r.integers, boundIn(l.stm), 0)
	shape := r.Lookup(l.consumed).Type.Shape
	for _, slice := range l.slices {
		slice = slices.Clone(slice)
		for i, d := range slice {
			if d.Fixed && c.invariant(d.Start) {
				slice[i].Start = c.atZero(d.Start)
			} else if d.Fixed || !direct || !steady(d.Count) {
				slice[i] = whole(shape[i])
			}
		}
		if slice = ir.Trimmed(slice, shape); !slices.ContainsFunc(cover, func(other []ir.DimIndex) bool { return slices.Equal(other, slice) }) {
			cover = append(cover, slice)
		}
	}
	return cover
}

// boundIn tells, of the names that occur in a statement, those that it binds.
func boundIn(stm *ir.Stm) func(ir.Name) bool {
	free := ir.Free(stm)
	return func(name ir.Name) bool { return name > 0 && !slices.Contains(free, name) }
}

// loggedChain is logged for the links of a body, which it returns with the copies in place.
func (r *puller) loggedChain(body *ir.Body, links []link, steady func(ir.Atom) bool) (*ir.Body, []region) {
	var regions []region
	logged := r.Rebuild(body, func(stm *ir.Stm) {
		if last := len(links) - 1; last >= 0 && links[last].stm == stm {
			var own []region
			stm, own = r.logged(stm, links[last].position, steady)
			links, regions = links[:last], append(own, regions...)
		}
		r.Emit(stm)
	})
	return logged, regions
}

func (r *puller) loggedBranch(stm *ir.Stm, e *ir.If, position int, steady func(ir.Atom) bool) (*ir.Stm, []region) {
	inner, results := boundIn(stm), slices.Clip(stm.Results)
	arms := []*ir.Body{e.Then, e.Else}
	var all []region
	for k := range arms {
		links, _ := chainOf(arms[k], position)
		var regions []region
		arms[k], regions = r.loggedChain(arms[k], links, func(size ir.Atom) bool { return !inner(size.Name) && steady(size) })
		for _, g := range regions {
			if !present(g.when) {
				g.when = ir.Bool(true)
			}
			all = append(all, g.changed(func(a ir.Atom) ir.Atom {
				if a != g.when && !inner(a.Name) {
					return a
				}
				results = append(results, r.Param("", r.TypeOf(a)))
				arms[k].Results = append(slices.Clip(arms[k].Results), a)
				other := arms[1-k]
				arms[1-k] = r.Nested(func() []ir.Atom { return append(slices.Clip(r.Splice(other)), r.Zeros(r.TypeOf(a))) })
				return results[len(results)-1].Atom()
			}))
		}
	}
	return stm.Binding(results, &ir.If{Cond: e.Cond, Then: arms[0], Else: arms[1]}), all
}

// writeBack consumes an array, and returns it with what the regions held.
func (b emitter) writeBack(array ir.Atom, regions []region) ir.Atom {
	for _, g := range regions {
		write := func() []ir.Atom {
			if len(g.scattered) == 0 {
				return []ir.Atom{b.Update(array, g.slice, g.old)}
			}
			return b.Scatter([]ir.Atom{array}, len(g.scattered), nil, b.TypeOf(g.old).Shape[0], b.rowsOf(append(slices.Clip(g.scattered), g.old)))
		}
		if present(g.when) {
			array = b.If(g.when, write, ir.Just(array))[0]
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

// undoable is logged for all the links of a statement, which are then dealt with.
func (r *puller) undoable(t *trail, stm *ir.Stm) (_ *ir.Stm, undos []undo) {
	for i, result := range stm.Results {
		if consumed := t.links[result.Name]; consumed != 0 {
			u := undo{position: i, consumed: consumed}
			stm, u.regions = r.logged(stm, i, func(ir.Atom) bool { return true })
			undos = append(undos, u)
			delete(t.links, result.Name)
		}
	}
	return stm, undos
}

func (r *puller) current(array ir.Atom) ir.Atom { return ir.Substitute(array, r.scope.restored) }

// restore makes another name stand for an array from here on.
func (r *puller) restore(array ir.Name, restored ir.Atom) {
	r.scope.restored[array], r.originals[restored.Name] = restored, r.original(ir.Var(array))
	r.mark(r.Lookup(restored.Name), r.set[array])
}

// tiedToChains tells which other results of a statement may alias an array of a chain.
// Restoring the array would not bring those back.
func (r *puller) tiedToChains(t *trail, stm *ir.Stm) func(ir.Param) bool {
	if len(t.inPlace) == 0 || !ir.HasArray(stm.Results) || ir.AliasingOf(stm.Exp, r.program.signatures).Results == ir.Fresh {
		return func(ir.Param) bool { return false }
	}
	classes, tied := r.classesIn(stm), map[ir.Name]bool{}
	for _, name := range ir.Free(stm) {
		if t.inPlace[name] {
			tied[classes.Class(name)] = true
		}
	}
	return func(p ir.Param) bool { return !t.inPlace[p.Name] && tied[classes.Class(p.Name)] }
}
