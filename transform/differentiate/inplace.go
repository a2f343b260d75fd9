package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// The return pass needs arrays as they were before they were updated. Mostly the forward
// pass updates a copy, which costs no more than making the array did. The state of a loop
// is different: if a chain of updates leads from it to its next value, the forward pass
// saves what each overwrites in a journal, and the return pass writes that back.

// link is an update or a scatter, a view of a whole array, or a branch or loop that holds a chain.
type link struct {
	stm *ir.Stm
	// The result at position takes over the memory of consumed.
	position int
	consumed ir.Name
	// chains has those of the arms, or that of the loop's body.
	chains []chain
}

// chain is the links that lead to a result of a body, last first.
type chain []link

func (l link) result() ir.Name { return l.stm.Results[l.position].Name }

func (l link) isView() bool {
	return ir.Is[*ir.Reshape](l.stm) || ir.Is[*ir.Rearrange](l.stm) || ir.Is[*ir.Identity](l.stm)
}

// every reports whether all the links of a chain, at any depth, pass a test.
func (c chain) every(test func(link) bool) bool {
	return !slices.ContainsFunc(c, func(l link) bool {
		return !test(l) || slices.ContainsFunc(l.chains, func(inner chain) bool { return !inner.every(test) })
	})
}

// chainOf returns the links that lead to a result of a body, and the array where they start.
func (b emitter) chainOf(body *ir.Body, position int) (links chain, start ir.Name) {
	start = body.Results[position].Name
	for _, stm := range slices.Backward(body.Stms) {
		if at := ir.Position(stm.Results, start); at >= 0 {
			l := b.linkOf(stm, at)
			if l.consumed == 0 || l.isView() && links.branchNames(l.consumed) {
				return nil, 0
			}
			links, start = append(links, l), l.consumed
		}
	}
	return links, start
}

// branchNames reports whether the first update of a chain is a branch that names an array.
// Its arms know nothing of the views that lead to it, so they could not restore their source.
func (c chain) branchNames(array ir.Name) bool {
	for _, l := range slices.Backward(c) {
		if !l.isView() {
			return ir.Is[*ir.If](l.stm) && slices.Contains(ir.Free(l.stm), array)
		}
	}
	return false
}

// linkOf consumes nothing if the statement is no link.
func (b emitter) linkOf(stm *ir.Stm, position int) link {
	l := link{stm: stm, position: position}
	if !isArray(stm.Results[position]) || stm.Results[position].Type.HasSizeIn(stm.Results[:position]) {
		return l
	}
	follow := func(body *ir.Body) ir.Name {
		links, start := b.chainOf(body, position)
		l.chains = append(l.chains, links)
		return start
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Update, *ir.FlatUpdate, *ir.Scatter, *ir.Reshape, *ir.Rearrange, *ir.Identity:
		l.consumed = ir.SourceOf(e, position)
	case *ir.If:
		if start := follow(e.Then); start != 0 && follow(e.Else) == start && b.Lookup(start).Type.Same(stm.Results[position].Type) {
			l.consumed = start
		}
	case *ir.For, *ir.While:
		if init, state, body := ir.LoopOf(e); follow(body) == state[position].Name {
			l.consumed = init[position].Name
		}
	}
	return l
}

// along emits a body that is, or has grown from, the one that a chain was found in. It leaves
// each link to visit, which passes values on to the next.
func (b emitter) along(body *ir.Body, links chain, values []ir.Atom, visit func(l link, stm *ir.Stm, values []ir.Atom) []ir.Atom) []ir.Atom {
	for _, stm := range body.Stms {
		if last := len(links) - 1; last >= 0 && ir.Position(stm.Results, links[last].result()) >= 0 {
			restore := b.Under(stm.Pos, stm.Certs)
			values, links = visit(links[last], stm, values), links[:last]
			restore()
		} else {
			b.Emit(stm)
		}
	}
	return values
}

// undo takes the result at a position back to the array that its statement consumed.
type undo struct {
	position int
	consumed ir.Name
	// entry is the same link in the names of the journal, and after is where its records end.
	entry link
	after cursor
	// views are the links that lead to consumed and only view an array, last first. Their
	// arrays come back with it.
	views chain
}

// follow has a forward pass do a chain of a body in place, given an undo for each link. It
// leaves out the last updates if nothing reads what they make: on a copy those are dead code,
// and need not be done and undone.
func (t *trail) follow(body *ir.Body, links chain, undos []undo) {
	used, observed := uses.In(body), false
	for k, l := range links {
		if observed = observed || ir.IsControl(l.stm.Exp) || len(l.stm.Results) > 1 || used[l.result()] > 1; !observed {
			continue
		}
		t.inPlace[l.result()], t.inPlace[l.consumed] = true, true
		if !l.isView() {
			end := k + 1
			for end < len(links) && links[end].isView() {
				end++
			}
			t.undos[l.result()] = undo{l.position, l.consumed, undos[k].entry, undos[k].after, links[k+1 : end]}
			t.consumable[l.consumed] = true
		}
	}
}

// takeUndos returns those of a statement, which are then dealt with.
func (t *trail) takeUndos(stm *ir.Stm) (undos []undo) {
	for _, result := range stm.Results {
		if u, ok := t.undos[result.Name]; ok {
			undos = append(undos, u)
			delete(t.undos, result.Name)
		}
	}
	return undos
}

func (r *puller) current(array ir.Atom) ir.Atom { return ir.Substitute(array, r.scope.restored) }

// unviewed returns the array that a link's view was of, which has this shape.
func (b emitter) unviewed(l link, view ir.Atom, shape []ir.Atom) ir.Atom {
	if e, ok := l.stm.Exp.(*ir.Rearrange); ok {
		view = b.Rearrange(view, ir.Inverse(e.Perm))
	}
	return b.Alias(b.Reshape(view, shape))
}

// complete ends an undo, given the array as its statement found it.
func (r *puller) complete(u undo, array ir.Atom) {
	r.restore(u.consumed, array)
	for _, l := range u.views {
		array = r.unviewed(l, array, r.Lookup(l.consumed).Type.Shape)
		r.restore(l.consumed, array)
	}
}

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
