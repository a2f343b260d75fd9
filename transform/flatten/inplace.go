package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// An array that a branch or loop only updates stays where it is. Its vector is lent to each arm or
// trip in turn, whose points write their own parts and leave the others' alone. Only the vector's
// latest name is passed on, at the end of the bundle of the values that move.

// loan is a vector that a body must give back, with every point's part where it was.
type loan struct {
	to   *space
	data ir.Atom
}

// stay is a result of a branch or loop that takes the place of an array from outside it.
type stay struct {
	result int
	source ir.Name
	home   place
}

// passage is how a branch or loop passes on its values.
type passage struct {
	stays []stay
	// moves is set for each of the others.
	moves []bool
}

// noteAliases joins the arrays that the statements of a body yield with those that they may view.
// It follows no state around a loop, since two variables that are updated never share memory.
func (f *flattener) noteAliases(body *ir.Body) {
	for _, stm := range body.Stms {
		if !ir.HasArray(stm.Results) || ir.AliasingOf(stm.Exp, f.funs).Results == ir.Fresh {
			continue
		}
		flow, free := alias.FlowIn(stm, f.funs), ir.Free(stm)
		if _, state, _ := ir.LoopOf(stm.Exp); state != nil {
			consumed := flow.Consumed()
			free = list.Filter(free, func(array ir.Name) bool { return !consumed[array] })
		}
		for _, result := range stm.Results {
			behind := flow.Behind([]ir.Name{result.Name})
			for _, array := range free {
				if array > 0 && behind[array] {
					f.aliases.Join(result.Name, array)
				}
			}
		}
	}
}

// passageOf finds the arrays that stay, but not their homes.
func (f *flattener) passageOf(stm *ir.Stm) passage {
	p := passage{moves: slices.Repeat([]bool{true}, len(stm.Results))}
	consumed := alias.Consumed(stm, f.funs)
	if len(consumed) == 0 {
		return p
	}
	origins, free := alias.OriginsIn(stm, true), ir.Free(stm)
	isDecided := func(size ir.Atom) bool { return ir.Binds(stm.Results, size.Name) }
	for i, result := range stm.Results {
		source, shape := origins.Of(result.Name), result.Type.Shape
		// One arm may read under another name what the other overwrites.
		isAlias := func(other ir.Name) bool {
			return f.aliases.Class(other) == f.aliases.Class(source) && !f.isViewOf(other, source)
		}
		if at := slices.Index(consumed, source); at >= 0 && !regularity.IsSmall(shape...) && !slices.ContainsFunc(shape, isDecided) &&
			(!ir.Is[*ir.If](stm) || !slices.ContainsFunc(free, isAlias)) {
			p.stays, p.moves[i], consumed = append(p.stays, stay{result: i, source: source}), false, slices.Delete(consumed, at, at+1)
		}
	}
	return p
}

// noteCopies tells of each array that a branch in a loop copies, although an arm only updates it or passes it on.
func (f *flattener) noteCopies(stm *ir.Stm, p passage) {
	if !f.repeats || !f.ctx.Explaining() {
		return
	}
	origins, free := alias.OriginsIn(stm, true), ir.Free(stm)
	for i, result := range stm.Results {
		if !p.moves[i] || regularity.IsSmall(result.Type.Shape...) {
			continue
		}
		for _, arm := range ir.ArmsOf(stm.Exp) {
			if source := origins.Of(arm.Results[i].Name); slices.Contains(free, source) {
				f.ctx.Note(transform.Note{Pos: stm.Pos, Topic: transform.Copies, Subject: f.b.Lookup(source).Hint,
					Text: "is copied in every trip, since another arm changes its size or may move it"})
				break
			}
		}
	}
}

// isViewOf reports whether every kernel gets one array from another, wherever that is by then.
func (f *flattener) isViewOf(view, array ir.Name) bool {
	for view != array {
		r := f.RecipeOf(view)
		if _, placed := f.places[view]; placed || r == nil || len(r.Stms) != 1 || !effects.IsView(r.Stms[0]) {
			return false
		}
		view = ir.SourceOf(r.Stms[0].Exp, 0)
	}
	return true
}

// takeHomes gives each array that stays a place that s may update, and returns their vectors.
func (f *flattener) takeHomes(s *space, p passage) (vectors []ir.Atom) {
	for i, stay := range p.stays {
		p.stays[i].home = f.updatable(s, ir.Var(stay.source))
		vectors = append(vectors, p.stays[i].home.data)
	}
	return vectors
}

// leaveHomes defines the results that have stayed, given their last vectors.
func (f *flattener) leaveHomes(stm *ir.Stm, p passage, vectors []ir.Atom) {
	for i, stay := range p.stays {
		f.view(stm.Results[stay.result], stay.home.updated(vectors[i]))
	}
}

// lend defines an array by a home with this vector, for a body that runs in s, until restore is called.
func (f *flattener) lend(s *space, array ir.Name, home place, vector ir.Atom) (lent place, restore func()) {
	lent = place{data: vector, offset: home.offset, owner: s.index, compact: home.compact && home.owner == s.index, layout: home.layout, loan: &loan{s, vector}}
	before, placed := f.places[array]
	restoreRecipe := f.Shadow(array)
	f.view(f.b.Lookup(array), lent)
	return lent, func() {
		restoreRecipe()
		if f.places[array] = before; !placed {
			delete(f.places, array)
		}
	}
}

// onLoan runs an arm or a trip in s, and bundles its results for params. Its body knows each
// array that stays by the name that array gives.
func (f *flattener) onLoan(s *space, body *ir.Body, params []ir.Param, holdFor func(ir.Param) hold, p passage, array func(stay) ir.Name, vectors []ir.Atom) bundle {
	if len(p.stays) == 0 {
		return f.bundled(s, body, params, holdFor)
	}
	lent := make([]place, len(p.stays))
	for i, stay := range p.stays {
		var restore func()
		lent[i], restore = f.lend(s, array(stay), stay.home, vectors[i])
		defer restore()
	}
	f.distribute(s, body)
	f.flush(s, body.Results)
	moving, values := ir.Kept(params, p.moves), ir.Kept(body.Results, p.moves)
	packed := f.pack(s, moving, values, func(param ir.Param) hold {
		if at, _ := f.placeOf(values[ir.Position(moving, param.Name)].Name); at.loan != nil {
			return max(owned, holdFor(param))
		}
		return holdFor(param)
	})
	for i, stay := range p.stays {
		packed = append(packed, f.giveBack(s, lent[i], body.Results[stay.result]))
	}
	return packed
}

// giveBack returns the vector of a loan with value in its place. It is there already, unless
// something has made a copy.
func (f *flattener) giveBack(s *space, lent place, value ir.Atom) ir.Atom {
	lent.data = lent.loan.data
	at, _ := f.placeOf(value.Name)
	if at.loan != lent.loan || at.owner != s.index {
		return f.writeInto(s, lent, f.b.TypeOf(value).Shape, value, func(from []ir.Atom) []ir.Atom { return from }).data
	}
	defer f.b.Under(f.b.Pos, at.checks)()
	return f.b.Alias(lent.data)
}

// updatesInThreads runs a branch or loop with a thread for each point, which updates its parts of the
// arrays that stay. It reports whether it can: the threads' other ragged arrays must be short.
func (f *flattener) updatesInThreads(s *space, stm *ir.Stm) bool {
	b := f.b
	if !ir.IsControl(stm.Exp) || writesParts(stm) || !ir.Is[*ir.If](stm) && !f.repeats ||
		!stm.HasAttr("sequential") && !f.inSequence && !f.inThreads[stm.Results[0].Name] && f.holdsParallelism(stm) {
		return false
	}
	pass := f.passageOf(stm)
	if len(pass.stays) == 0 {
		return false
	}
	code := sequential.Body(b, f.bodyOf(stm))
	p := f.padderFor(code)
	for _, value := range ir.Kept(code.Results, pass.moves) {
		if t := b.TypeOf(value); f.AnyVaries(t.Shape...) || p.inside.Varies(t) {
			return false
		}
	}
	var targets []ir.Target
	for i, vector := range f.takeHomes(s, pass) {
		own, source := b.Like([]ir.Atom{vector}), pass.stays[i].source
		targets = append(targets, ir.Target{Dests: []ir.Name{vector.Name}, Current: own})
		p.vectors[source], p.parts[source] = own[0].Atom(), pass.stays[i].home
		_, restore := f.lend(s, source, pass.stays[i].home, own[0].Atom())
		defer restore()
	}
	p.followParts(code)
	padded := p.body(code, func(results []ir.Atom) (yields []ir.Atom) {
		for _, stay := range pass.stays {
			yields = append(yields, p.vectors[results[stay.result].Name])
		}
		return append(yields, ir.Kept(results, pass.moves)...)
	})
	isLong := func(r room) bool { return !list.All(slices.Concat(r.shapes...), f.isShort) }
	if slices.ContainsFunc(p.rooms, isLong) || slices.Contains(padded.Results[:len(pass.stays)], ir.Atom{}) || f.survey().Of(padded).Irregular() {
		return false
	}
	f.note(stm, "runs in threads, which update its arrays in place")
	f.sizeRooms(s, p.rooms)
	moving := ir.Kept(stm.Results, pass.moves)
	var columns []ir.Atom
	for _, result := range moving {
		columns = append(columns, b.Scratch(result.Hint, ir.ArrayOf(ir.Type{Elem: result.Type.Elem, Shape: f.clamped(result.Type.Shape)}, s.size)))
		targets = append(targets, into(columns[len(columns)-1])...)
	}
	written := f.write(s, targets, func() []ir.Atom {
		// An array that does not stay may be a row of a column, which a thread must not consume.
		copies := map[ir.Name]ir.Atom{}
		for _, array := range alias.Consumed(padded, f.funs) {
			if !slices.ContainsFunc(targets, func(t ir.Target) bool { return ir.Binds(t.Current, array) }) {
				copies[array] = b.Copy(ir.Var(array))
			}
		}
		values := b.Splice(ir.Substitute(padded, copies))
		yields := slices.Clone(values[:len(pass.stays)])
		for i, value := range values[len(yields):] {
			yields = append(yields, ir.Var(s.index), b.Reshape(value, b.TypeOf(columns[i]).Row().Shape))
		}
		return yields
	})
	f.leaveHomes(stm, pass, written)
	for i, result := range moving {
		f.load(s, result, written[len(pass.stays)+i])
	}
	return true
}

// followParts gives a part to every array of some code that takes the place of one that has it.
func (p *padder) followParts(code *ir.Body) {
	origins := alias.OriginsIn(code, true)
	follow := func(array ir.Param, from ir.Name) {
		if part, ok := p.parts[origins.Of(from)]; ok {
			p.parts[array.Name] = part
		}
	}
	ir.Each(code, func(stm *ir.Stm) {
		init, state, body := ir.LoopOf(stm.Exp)
		for i, array := range state {
			if origins.Keeps(state, body, i) {
				follow(array, init[i].Name)
			}
		}
		for _, result := range stm.Results {
			follow(result, result.Name)
		}
	})
}

// updatesOwned reports whether a statement must be split off only because a thread would copy
// an array that it updates.
func (f *flattener) updatesOwned(s *space, stm *ir.Stm) bool {
	isOwned := func(array ir.Name) bool {
		at, ok := f.placeOf(array)
		return ok && at.owner == s.index
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Update:
		return f.Varies(e.Array) && isOwned(e.Array)
	case *ir.FlatUpdate, *ir.Scatter:
		return f.repeats && slices.ContainsFunc(ir.AliasingOf(e, nil).Consumed, func(array ir.Name) bool {
			return !regularity.IsSmall(f.b.Lookup(array).Type.Shape...) && isOwned(array)
		})
	default:
		return f.repeats && ir.IsControl(e) && len(f.passageOf(stm).stays) > 0
	}
}

// withUpdatesInlined returns a loop without the calls that would hide that its arrays stay in place.
func (f *flattener) withUpdatesInlined(stm *ir.Stm) *ir.Stm {
	isUpdate := func(call *ir.Stm) bool {
		e, ok := call.Exp.(*ir.Call)
		return ok && len(ir.AliasingOf(e, f.funs).Consumed) > 0 && !f.callees.IsRecursive(e.Fun) && f.inlines(call, f.funs[e.Fun])
	}
	_, _, body := ir.LoopOf(stm.Exp)
	if body == nil || writesParts(stm) || !ir.Any(body, isUpdate) {
		return stm
	}
	return f.withUpdatesInlined(stm.With(ir.WithBody(stm.Exp, f.b.Rewrite(body, func(call *ir.Stm) bool {
		if isUpdate(call) {
			inline.Call(f.b, call, f.funs[call.Exp.(*ir.Call).Fun])
		}
		return isUpdate(call)
	}))))
}
