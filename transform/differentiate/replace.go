package differentiate

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// A loop that only now and then replaces an array would tape all of it in each iteration:
//
//	for i < n, state a { if rare then map f a else a }
//
// So the arm overwrites the array instead, which makes the branch a link:
//
//	for i < n, state a { if rare then a with [:] = map f a else a }

// replacer looks for the way from a state variable to its next value.
type replacer struct {
	emitter
	funs map[string]*ir.Fun
	// descendants has the arrays that may be the state variable, updated or not.
	descendants map[ir.Name]bool
	// aliases gives, for each array, the results that may be it or a view of it.
	aliases map[ir.Name][]ir.Name
	// fleeting has the views that are done with before any branch or loop could overwrite their array.
	fleeting map[ir.Name]bool
}

// withReplacementsInPlace takes outer loops first, so that only the outermost copies its array.
func (r *puller) withReplacementsInPlace(body *ir.Body) *ir.Body {
	return r.Rebuild(body, func(stm *ir.Stm) {
		r.Emit(ir.BodyMapper(r.withReplacementsInPlace).Stm(r.linkedLoop(stm)))
	})
}

// linkedLoop returns a statement, and emits copies of the initial values that it newly consumes.
func (r *puller) linkedLoop(stm *ir.Stm) *ir.Stm {
	defer r.Under(stm.Pos, stm.Certs)()
	init, state, body := ir.LoopOf(stm.Exp)
	if body == nil || !r.matters(stm) || !ir.Any(body, func(stm *ir.Stm) bool { return ir.Is[*ir.If](stm) && ir.HasArray(stm.Results) }) {
		return stm
	}
	init = slices.Clone(init)
	for _, i := range list.Positions(state, isArray) {
		if state[i].Type.HasSizeIn(state) || r.linkOf(stm, i).consumed != 0 {
			continue
		}
		p := &replacer{r.emitter, r.program.signatures, map[ir.Name]bool{state[i].Name: true}, map[ir.Name][]ir.Name{}, map[ir.Name]bool{}}
		p.survey(body, state)
		if changed, start := p.linked(body, i); start == state[i].Name && p.isUnshared(changed, state[i], i) {
			if !slices.Contains(alias.Consumed(body, p.funs), start) {
				init[i] = r.Copy(init[i])
			}
			body = changed
		}
	}
	return stm.With(ir.WithState(stm.Exp, init, state, body, nil))
}

// survey takes a body whose results go to some binders.
func (p *replacer) survey(body *ir.Body, to []ir.Param) {
	last := sync.OnceValue(func() map[ir.Name]int { return uses.Last(body) })
	for k, stm := range body.Stms {
		init, state, loop := ir.LoopOf(stm.Exp)
		switch aliasing := ir.AliasingOf(stm.Exp, p.funs); {
		case loop != nil:
			p.pass(init, state)
			p.survey(loop, state)
			p.pass(ir.Atoms(state), stm.Results)
		case ir.Is[*ir.If](stm):
			for _, arm := range ir.ArmsOf(stm.Exp) {
				p.survey(arm, stm.Results)
			}
		case aliasing.Results == ir.Fresh:
			for i, consumed := range aliasing.Consumed {
				p.descendants[stm.Results[i].Name] = p.descendants[consumed]
			}
		case ir.HasArray(stm.Results):
			if l := p.linkOf(stm, 0); l.isView() {
				p.descendants[l.result()] = p.descendants[l.consumed]
			}
			p.fleeting[stm.Results[0].Name] = len(stm.Results) == 1 && isFleeting(body, k, last()[stm.Results[0].Name])
			for _, operand := range aliasing.Operands {
				p.aliases[operand] = append(p.aliases[operand], ir.Names(stm.Results)...)
			}
		}
	}
	p.pass(body.Results, to)
}

// isFleeting reports whether the last use of a statement's result comes before the body's next branch or loop that yields an array.
func isFleeting(body *ir.Body, position, lastUse int) bool {
	yieldsArray := func(stm *ir.Stm) bool { return ir.IsControl(stm.Exp) && ir.HasArray(stm.Results) }
	return lastUse <= position || lastUse < len(body.Stms) && !slices.ContainsFunc(body.Stms[position:lastUse+1], yieldsArray)
}

// isHarmless reports whether a view is fleeting, as are all views of it.
func (p *replacer) isHarmless(view ir.Name) bool {
	return p.fleeting[view] && list.All(p.aliases[view], p.isHarmless)
}

func (p *replacer) pass(values []ir.Atom, to []ir.Param) {
	for i, value := range values {
		p.aliases[value.Name] = append(p.aliases[value.Name], to[i].Name)
		p.descendants[to[i].Name] = p.descendants[to[i].Name] || p.descendants[value.Name]
	}
}

// isUnshared reports whether the arrays of a state variable's chain alias only each other, but for harmless views.
func (p *replacer) isUnshared(body *ir.Body, variable ir.Param, position int) bool {
	links, _ := p.chainOf(body, position)
	members := []ir.Name{variable.Name}
	links.every(func(l link) bool {
		if _, state, _ := ir.LoopOf(l.stm.Exp); state != nil {
			members = append(members, state[l.position].Name)
		}
		members = append(members, l.result())
		return true
	})
	return !slices.ContainsFunc(members, func(array ir.Name) bool {
		return slices.ContainsFunc(p.aliases[array], func(other ir.Name) bool { return !slices.Contains(members, other) && !p.isHarmless(other) })
	})
}

// linked returns a body with a chain to the result at a position, and where that starts. The
// start is zero if it cannot.
func (p *replacer) linked(body *ir.Body, position int) (_ *ir.Body, start ir.Name) {
	stms := slices.Clone(body.Stms)
	start = body.Results[position].Name
	overwrite := -1 // the statement that next overwrites the array, up to which the source of a view may be read
	for k, stm := range slices.Backward(stms) {
		at := ir.Position(stm.Results, start)
		if at < 0 || !p.descendants[start] {
			continue
		}
		if ir.IsControl(stm.Exp) && p.linkOf(stm, at).consumed == 0 {
			stms[k] = stm.With(p.linkedControl(stm.Exp, at))
		}
		l := p.linkOf(stms[k], at)
		if start = l.consumed; !l.isView() || overwrite < 0 {
			overwrite = k
		}
		_, _, loop := ir.LoopOf(stm.Exp)
		if slices.Contains(ir.Free(&ir.Body{Stms: stms[overwrite+1:], Results: body.Results}), start) || loop != nil && slices.Contains(ir.Free(loop), start) {
			return nil, 0
		}
	}
	if !p.descendants[start] {
		return nil, 0
	}
	return &ir.Body{Stms: stms, Results: body.Results}, start
}

// linkedControl returns a branch or loop as it is if it cannot be a link.
func (p *replacer) linkedControl(e ir.Exp, position int) ir.Exp {
	_, _, body := ir.LoopOf(e)
	if body == nil {
		return p.linkedBranch(e.(*ir.If), position)
	} else if changed, start := p.linked(body, position); start != 0 {
		return ir.WithBody(e, changed)
	}
	return e
}

// linkedBranch returns the branch as it is unless at least one arm can have a chain.
func (p *replacer) linkedBranch(e *ir.If, position int) *ir.If {
	arms := []*ir.Body{e.Then, e.Else}
	var array ir.Name
	var replacing []int
	for k, arm := range arms {
		if changed, start := p.linked(arm, position); start != 0 {
			arms[k], array = changed, start
		} else {
			replacing = append(replacing, k)
		}
	}
	for _, k := range replacing {
		arm, value := arms[k], arms[k].Results[position]
		if array == 0 || !p.TypeOf(value).Same(p.Lookup(array).Type) || p.consumesState(arm) {
			return e
		}
		arms[k] = p.Nested(func() []ir.Atom {
			results := slices.Clone(p.Splice(arm))
			results[position] = p.Update(ir.Var(array), []ir.DimIndex{whole(p.TypeOf(value).Shape[0])}, p.Copy(value))
			return results
		})
	}
	return &ir.If{Cond: e.Cond, Then: arms[0], Else: arms[1]}
}

// consumesState reports whether an arm uses up the state variable under any of its names or shapes.
func (p *replacer) consumesState(arm *ir.Body) bool {
	return slices.ContainsFunc(alias.Consumed(arm, p.funs), func(array ir.Name) bool { return p.descendants[array] })
}
