package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// puller is reverse mode. For each body it emits a forward pass, which is the body
// again, and then a return pass. So the values of a body are recomputed where they are
// needed, only loops keep a tape, and what no rule reads is dead code.
type puller struct {
	emitter
	*activity
	program *program
	// source is the function that is being differentiated.
	source *function
	scope  *scope
	// originals gives the name that a restored array first had.
	originals map[ir.Name]ir.Name
	// cotangents gives the adjoint of what each accumulator will be when it is closed.
	cotangents map[ir.Name]term
	// known has the values that a forward pass need not compute again.
	known map[ir.Name]ir.Atom
	// longest bounds the trips of some inner loops, each under the name of its first result.
	longest map[ir.Name]ir.Atom
}

func (p *program) newPuller(b emitter) *puller {
	r := &puller{
		emitter: b, activity: newActivity(true), program: p,
		originals: map[ir.Name]ir.Name{}, cotangents: map[ir.Name]term{}, known: map[ir.Name]ir.Atom{},
		longest: map[ir.Name]ir.Atom{},
	}
	r.scope = r.newScope(&loans{})
	return r
}

// reverseBody makes the body of a derivative, which has more parameters than its source.
func (p *program) reverseBody(b emitter, f *function, body *ir.Body, params []ir.Param, more []ir.Atom) *ir.Body {
	r, active := p.newPuller(b), ir.Permuted(params, f.active)
	r.source = p.functions[f.source]
	return b.Nested(func() (results []ir.Atom) {
		for _, param := range active {
			r.mark(param, true)
		}
		r.markBody(body)
		t := r.run(r.withCheapLoops(body), nil)
		more = more[len(sizesIn(p.signatures[f.source].Results)):]
		seeds := make([]term, len(body.Results))
		for k, i := range f.seeded {
			seeds[i].value = more[k]
		}
		if f.direct {
			results = list.Map(t.results, r.Copy)
		} else {
			for k, i := range list.Positions(active, isArray) {
				r.hand(active[i].Atom(), more[len(f.seeded)+k])
			}
		}
		r.backward(t, seeds)
		return append(results, list.Map(ir.Atoms(active), r.takeOwned)...)
	})
}

// pull emits the adjoints of some of an operator's left operands.
func (r *puller) pull(op *ir.Operator, left, right []ir.Atom, positions []int, seeds []ir.Atom) []ir.Atom {
	inner := r.program.newPuller(r.emitter)
	left = list.Map(left, r.Alias)
	operands, terms := ir.Bindings(slices.Concat(op.Left, op.Right), slices.Concat(left, right)), make([]term, len(left))
	for k, i := range positions {
		inner.set[left[i].Name], terms[i].value = true, seeds[k]
	}
	inner.backward(inner.forward(op.Body, operands, nil), terms)
	return list.Map(ir.Permuted(left, positions), inner.takeOwned)
}

// trail is what a forward pass leaves for its return pass.
type trail struct {
	steps   []step
	results []ir.Atom
	// undos has one for each result that is made in place.
	undos map[ir.Name]undo
	// consumable has the arrays that those consume, and inPlace the results too.
	consumable, inPlace map[ir.Name]bool
}

type step struct {
	stm        *ir.Stm
	undos      []undo
	onlyUndoes bool
	tape       *tape
	// kept gives, for some values in the body of a sweep, an array of them.
	kept map[ir.Name]ir.Atom
}

// forward emits a copy of a body with values for its parameters. It consumes only copies
// of arrays, except in the chains that it has undos for, by the positions of their results.
func (r *puller) forward(body *ir.Body, values map[ir.Name]ir.Atom, chains map[int][]undo) *trail {
	return r.run(r.renamed(body, values), chains)
}

// renamed is ir.Renamed, which keeps what is known of the longest runs of the body's loops.
func (r *puller) renamed(body *ir.Body, values map[ir.Name]ir.Atom) *ir.Body {
	body = ir.Renamed(r.Builder, body, values)
	for old, renamed := range values {
		if longest, ok := r.longest[old]; ok {
			r.longest[renamed.Name] = longest
		}
	}
	return body
}

// run is forward for a body that is a copy already.
func (r *puller) run(body *ir.Body, chains map[int][]undo) *trail {
	r.markBody(body)
	body = r.withSumsOnly(body)
	t := &trail{results: body.Results, undos: map[ir.Name]undo{}, inPlace: map[ir.Name]bool{}, consumable: map[ir.Name]bool{}}
	for position, undos := range chains {
		links, _ := r.chainOf(body, position)
		t.follow(body, links, undos)
	}
	for _, stm := range body.Stms {
		r.record(t, stm)
	}
	return t
}

// withSumsOnly turns into updates those active accumulators that do anything but add,
// since their rule would need the contributions in order.
func (r *puller) withSumsOnly(body *ir.Body) *ir.Body {
	if !slices.ContainsFunc(body.Stms, ir.Is[*ir.OpenAcc]) {
		return body
	}
	ordered := map[ir.Name]bool{}
	ir.Each(body, func(stm *ir.Stm) {
		if e, ok := stm.Exp.(*ir.Contribute); ok && r.hasAny(ir.Vars(e.Dests)) && !r.isSum(e.Combine) {
			for _, dest := range e.Dests {
				ordered[dest] = true
			}
		}
	})
	body = sequential.Updates(r.Builder, body, func(open ir.Name) bool { return !ordered[open] })
	r.markBody(body)
	return body
}

func isUnit(p ir.Param) bool { return p.Type.Elem == prim.Unit }

func (r *puller) record(t *trail, stm *ir.Stm) {
	defer r.Under(stm.Pos, stm.Certs)()
	matters := r.matters(stm)
	if ir.Is[*ir.Scatter](stm) {
		// What it is restated as is no link, so it is undone in a step of its own.
		undos := t.takeUndos(stm)
		defer func() { t.steps = append(t.steps, step{stm: stm, undos: undos, onlyUndoes: true}) }()
	}
	if matters && r.restate(t, stm) {
		return
	}
	s := step{stm: stm, undos: t.takeUndos(stm)}
	run, rebind := r.rebound(t, r.onCopies(stm, t.consumable))
	if e, ok := run.Exp.(*ir.Sweep); ok && matters {
		run, s.kept = r.keeping(run, e, stm.Results)
	}
	if _, _, body := ir.LoopOf(stm.Exp); body != nil && matters {
		s.tape = r.emitTaped(run, stm, s.undos)
	} else {
		r.Emit(run)
	}
	t.steps = append(t.steps, s)
	rebind()
}

// rebound renames the results of a statement that are to be bound otherwise, as the function
// then does: to a value that is known, or to a copy if they may alias an array of a chain.
func (r *puller) rebound(t *trail, stm *ir.Stm) (_ *ir.Stm, rebind func()) {
	tied := r.tiedToChains(t, stm)
	positions := list.Positions(stm.Results, func(p ir.Param) bool { return present(r.known[p.Name]) || tied(p) })
	if positions == nil {
		return stm, func() {}
	}
	results := slices.Clone(stm.Results)
	for _, i := range positions {
		results[i] = r.Param("", results[i].Type)
	}
	return stm.Binding(results, stm.Exp), func() {
		for _, i := range positions {
			value := r.known[stm.Results[i].Name]
			if !present(value) {
				value = r.Copy(results[i].Atom())
			}
			r.Define(stm.Results[i:i+1], value)
		}
	}
}

func (r *puller) restate(t *trail, stm *ir.Stm) bool {
	rs := restater{r.emitter, r.activity, func(stm *ir.Stm) { r.record(t, stm) }, !r.program.nested}
	switch e := stm.Exp.(type) { // partial
	case *ir.Sweep:
		if r.mayOftenBeEmpty(e.Axis.Size, e.Body) {
			rs.guardSweep(stm, e)
			return true
		}
		return rs.restateSweep(stm, e)
	case *ir.For:
		return r.guardLoop(rs, stm, e.Trips)
	case *ir.While:
		return r.guardLoop(rs, stm, e.Init[e.Cond])
	case *ir.If:
		return r.scope.parent != nil && r.sliceInArms(rs, stm, e, r.slicesReadBy(t, stm))
	case *ir.Scatter:
		return rs.restateScatter(stm, e)
	default:
		return false
	}
}

// guardLoop reports whether it has put a loop over scalars in a branch, on its trips or its first condition.
func (r *puller) guardLoop(rs restater, stm *ir.Stm, extent ir.Atom) bool {
	init, _, body := ir.LoopOf(stm.Exp)
	if r.scope.loans != nil || ir.HasArray(stm.Results) || !r.mayOftenBeEmpty(extent, body) {
		return false
	}
	rs.guard(stm, extent, &ir.Body{Results: init})
	return true
}

// mayOftenBeEmpty reports whether the size of a sweep or loop varies with one around it, and its
// body may read one whole array. The sum of those adjoints costs that array even if the body never runs.
func (r *puller) mayOftenBeEmpty(size ir.Atom, body *ir.Body) bool {
	outermost := r.scope
	for s := r.scope; s != nil; s = s.parent {
		if s.index != 0 {
			outermost = s
		}
	}
	// In a branch it may be guarded already.
	return r.scope.index != 0 && !r.arithmeticOf(outermost, 0).invariant(size) && ir.Any(body, func(stm *ir.Stm) bool {
		return r.matters(stm) && (ir.Is[*ir.Sweep](stm) || ir.Is[*ir.For](stm) || ir.HasArray(stm.Results))
	})
}

// onCopies returns a statement that consumes copies, which it emits, of all but some arrays.
func (r *puller) onCopies(stm *ir.Stm, except map[ir.Name]bool) *ir.Stm {
	if ir.Is[*ir.CloseAcc](stm) {
		return stm
	}
	copies := map[ir.Name]ir.Atom{}
	for _, array := range alias.Consumed(stm, r.program.signatures) {
		if !except[array] {
			copies[array] = r.Copy(ir.Var(array))
		}
	}
	return ir.Substitute(stm, copies)
}

// backward emits the return pass, given the adjoints of the body's results.
func (r *puller) backward(t *trail, seeds []term) {
	for i, result := range t.results {
		r.accumulate(result, seeds[i])
	}
	for _, s := range slices.Backward(t.steps) {
		r.unwind(s)
	}
}

func (r *puller) unwind(s step) {
	defer r.Under(s.stm.Pos, s.stm.Certs)()
	seeds := make([]term, len(s.stm.Results))
	for i, p := range s.stm.Results {
		if r.hasParam(p) && !s.onlyUndoes {
			seeds[i] = r.take(p.Atom())
		}
	}
	needed := slices.ContainsFunc(seeds, term.exists) ||
		len(r.cotangents) > 0 && ir.ContributesTo(s.stm, func(open ir.Name) bool { return r.cotangents[open].exists() })
	if e, ok := s.stm.Exp.(*ir.OpenAcc); ok {
		open := s.stm.Results[0].Name
		r.accumulate(ir.Var(e.Array), r.cotangents[open])
		delete(r.cotangents, open)
	}
	for _, u := range s.undos {
		// The rules for a branch and a loop undo their chains as they go.
		if undoes := ir.Is[*ir.If](s.stm) || s.tape != nil && s.tape.states[u.position].undone(); !needed || !undoes {
			r.complete(u, u.after.undo(u.entry, r.current(s.stm.Results[u.position].Atom())))
		}
	}
	if !needed {
		return
	}
	stm := ir.Substitute(s.stm, r.scope.restored)
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		r.pullBranch(stm, e, s.undos, seeds)
	case *ir.For, *ir.While:
		r.pullLoop(stm, s.tape, s.undos, seeds)
	case *ir.Sweep:
		r.pullSweep(stm, e, s.kept, seeds)
	case *ir.Scatter:
		r.pullScatter(stm, e, seeds)
	case *ir.Call:
		r.pullCall(stm, e, seeds)
	case *ir.CloseAcc:
		r.cotangents[e.Array] = seeds[0]
	case *ir.Contribute:
		for i, dest := range e.Dests {
			if all := r.cotangents[dest]; all.exists() && r.has(e.Values[i]) {
				r.give(e.Values[i], r.Copy(r.readOrZeros(all.value, e.Indices)))
			}
		}
	default:
		r.pullPlain(stm.Results[0], e, seeds[0])
	}
}

// pullPlain has the rules for statements without bodies.
func (r *puller) pullPlain(result ir.Param, exp ir.Exp, seed term) {
	switch e := exp.(type) { // partial
	case *ir.Apply:
		for i, arg := range e.Args {
			if r.has(arg) && varies(e, i) {
				r.give(arg, r.scaled(e, result.Atom(), i, seed.value))
			}
		}
	case *ir.Convert:
		r.give(e.Value, r.Convert(r.TypeOf(e.Value).Elem, seed.value))
	case *ir.Bitcast:
		r.give(e.Value, r.Let("", r.TypeOf(e.Value), &ir.Bitcast{Value: seed.value}))
	case *ir.Index:
		// The value takes on the checks, as its term may be added far from here.
		seed.slice, seed.value = e.Slice, r.Alias(seed.value)
		r.accumulate(ir.Var(e.Array), seed)
	case *ir.FlatIndex:
		r.addEach(ir.Var(e.Array), seed.value, func(indices []ir.Atom) []ir.Atom {
			return r.InFlatSlice(&ir.FlatUpdate{Offset: e.Offset, Strides: e.Strides}, indices)
		})
	case *ir.Update:
		if r.has(e.Value) {
			r.hand(e.Value, r.Copy(r.Index(seed.value, e.Slice...)))
		}
		r.hand(ir.Var(e.Array), r.Update(r.own(seed, result.Type), e.Slice, r.Zeros(r.TypeOf(e.Value))))
	case *ir.FlatUpdate:
		part := r.TypeOf(ir.Var(e.Value))
		r.hand(ir.Var(e.Value), r.Copy(r.Let("", part, &ir.FlatIndex{Array: seed.value.Name, Offset: e.Offset, Strides: e.Strides})))
		cleared := &ir.FlatUpdate{Array: r.own(seed, result.Type).Name, Offset: e.Offset, Strides: e.Strides, Value: r.Zeros(part).Name}
		r.hand(ir.Var(e.Array), r.Let("", result.Type, cleared))
	case *ir.Rearrange:
		seed.value = r.Rearrange(seed.value, ir.Inverse(e.Perm))
		r.accumulate(ir.Var(e.Array), seed)
	case *ir.ArrayLit:
		for i, row := range e.Rows {
			if r.has(row) {
				r.give(row, r.At(seed.value, ir.Int(int64(i))))
			}
		}
	case *ir.Concat:
		start := ir.Int(0)
		for _, part := range ir.Vars(e.Arrays) {
			n := r.TypeOf(part).Shape[0]
			r.give(part, r.Index(seed.value, ir.Span(start, n, ir.Int(1))))
			start = r.add(start, n)
		}
	case *ir.Replicate:
		row := r.TypeOf(e.Value)
		r.hand(e.Value, r.Copy(r.MapNest(row.Shape, func(inner []ir.Atom) []ir.Atom {
			outer := result.Type.Shape[:result.Type.Rank()-row.Rank()]
			return []ir.Atom{r.total(outer, row.Elem, func(i []ir.Atom) ir.Atom { return r.At(seed.value, slices.Concat(i, inner)...) })}
		})[0]))
	case *ir.Iota:
		shape, elem := result.Type.Shape, result.Type.Elem
		sum := r.total(shape, elem, func(i []ir.Atom) ir.Atom { return r.At(seed.value, i...) })
		r.give(e.Start, sum)
		r.give(shape[0], r.Convert(prim.I64, sum))
		r.give(e.Stride, r.total(shape, elem, func(i []ir.Atom) ir.Atom { return r.Apply(prim.Mul, r.At(seed.value, i...), r.Convert(elem, i[0])) }))
	default:
		for _, operand := range dataOf(e) {
			r.accumulate(operand, seed)
		}
	}
}

// note tells explain where the derivative costs more than a few runs of the function.
func (r *puller) note(about ir.Param, text string) {
	r.program.ctx.Note(transform.Note{Pos: r.Pos, Topic: transform.Memory, Subject: about.Hint, Text: text})
}

func valuesOf(terms []term) []ir.Atom {
	return list.Map(terms, func(t term) ir.Atom { return t.value })
}

// classesIn tells which of the arrays that a statement names or binds may share memory.
func (r *puller) classesIn(stm *ir.Stm) *alias.Classes {
	return alias.ClassesOf(&ir.Fun{Body: &ir.Body{Stms: []*ir.Stm{stm}}, Names: r.Names()}, r.program.signatures)
}

// emitApart emits a branch or loop, and tells which results may alias no other.
func (r *puller) emitApart(stm *ir.Stm) (apart func(ir.Param) bool) {
	r.Emit(stm)
	arrays := ir.Permuted(stm.Results, list.Positions(stm.Results, isArray))
	if len(arrays) < 2 {
		return func(ir.Param) bool { return true }
	}
	classes, members := r.classesIn(stm), map[ir.Name]int{}
	for _, p := range arrays {
		members[classes.Class(p.Name)]++
	}
	return func(p ir.Param) bool { return members[classes.Class(p.Name)] <= 1 }
}
