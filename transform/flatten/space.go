package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// space is a flat range of points, whose number the host knows.
type space struct {
	size ir.Atom
	// index is the number of a point, in recipes.
	index  ir.Name
	parent *space
	// up finds the parent's index. Without it, the space is its parent again, in a
	// nested body of the host.
	up *recipe
	// pending are the recipes that no kernel has run yet, in order. Each must run
	// exactly once, and all have run before a child space is made.
	pending []*recipe
	// recent are the names that were defined since nothing was pending.
	recent []ir.Name
	// layouts are those that were computed in this space's body of the host.
	layouts []*segments
}

// recipe is thread code for values that differ between points. Unless it is
// pending, every kernel that needs them runs it again.
type recipe struct {
	stms    []*ir.Stm
	free    []ir.Name
	pending bool
	// cost counts the statements that running it again takes.
	cost int
}

func recipeOf(stms ...*ir.Stm) *recipe {
	return &recipe{stms: stms, free: ir.Free(&ir.Body{Stms: stms}), cost: 1}
}

func (f *flattener) varies(name ir.Name) bool { return f.recipes[name] != nil }

func (f *flattener) anyVaries(atoms []ir.Atom) bool {
	return slices.ContainsFunc(atoms, func(a ir.Atom) bool { return f.varies(a.Name) })
}

func (f *flattener) isRagged(p ir.Param) bool { return f.anyVaries(p.Type.Shape) }

// spaceOf makes a space without a parent.
func (f *flattener) spaceOf(axis ir.Axis) *space {
	f.recipes[axis.Index.Name] = &recipe{}
	return &space{size: axis.Size, index: axis.Index.Name}
}

// child makes a space whose point k belongs to the point of s that owner finds.
func (f *flattener) child(s *space, size ir.Atom, owner func(k ir.Atom) ir.Atom) *space {
	inner := f.spaceOf(f.b.Axis(size))
	inner.parent, inner.up = s, f.recipeFor(f.b.Lookup(s.index), func() ir.Atom { return owner(ir.Var(inner.index)) })
	return inner
}

// again returns s for use in a nested body of the host.
func (s *space) again() *space { return &space{size: s.size, index: s.index, parent: s} }

func (f *flattener) recipeFor(p ir.Param, value func() ir.Atom) *recipe {
	return recipeOf(f.b.Collect(func() { f.b.Bind([]ir.Param{p}, &ir.Identity{Value: value()}) })...)
}

// define says how a thread computes p.
func (f *flattener) define(p ir.Param, value func() ir.Atom) {
	f.recipes[p.Name] = f.recipeFor(p, value)
}

// derive returns a new varying i64, and deriveFlag a bool.
func (f *flattener) derive(value func() ir.Atom) ir.Atom { return f.deriveOf(i64, value) }

func (f *flattener) deriveFlag(value func() ir.Atom) ir.Atom { return f.deriveOf(flag, value) }

func (f *flattener) deriveOf(t ir.Type, value func() ir.Atom) ir.Atom {
	p := f.b.Param("", t)
	f.define(p, value)
	return p.Atom()
}

// load says that column has the value of p at each point of s. A certificate
// becomes one of the host, so that it holds even for kernels without points.
func (f *flattener) load(s *space, p ir.Param, column ir.Atom) {
	b := f.b
	if p.Type.Same(unit) {
		delete(f.recipes, p.Name)
		b.Bind([]ir.Param{p}, &ir.Receipt{Of: column.Name})
		return
	}
	f.define(p, func() ir.Atom { return b.Reshape(b.Index(column, ir.At(ir.Var(s.index))), p.Type.Shape) })
	if p.Type.IsArray() {
		f.settle(p, s, f.flat(column), func() ir.Atom { return b.Apply(prim.Mul, ir.Var(s.index), f.count(p.Type.Shape)) })
	}
}

// recipeIn returns the recipe for a name at a point of s, or nil if none is needed.
func (f *flattener) recipeIn(s *space, name ir.Name) *recipe {
	r := f.recipes[name]
	if r == nil || r.stms != nil {
		return r
	}
	for ; s.parent != nil; s = s.parent {
		if s.up != nil && s.parent.index == name {
			return s.up
		}
	}
	return nil
}

// point emits what build does at the point of s with this index, after the
// pending recipes and whatever else it needs.
func (f *flattener) point(s *space, index ir.Atom, build func() []ir.Atom) []ir.Atom {
	b := f.b
	last, pending := b.Body(build), s.pending
	s.pending, s.recent = nil, nil
	var once ir.Body
	for _, r := range pending {
		once.Stms = append(once.Stms, r.stms...)
	}
	// A kernel cannot consume what is outside it, so it takes copies.
	copied := alias.Consumed(&once, f.funs)
	code, done := &ir.Body{Results: last.Results}, map[*recipe]bool{}
	var run func(r *recipe)
	need := func(names []ir.Name) {
		for _, name := range names {
			if r := f.recipeIn(s, name); r != nil && !done[r] && slices.Contains(copied, name) {
				run(r)
				code.Stms = f.copyLast(code.Stms)
			} else {
				run(r)
			}
		}
	}
	run = func(r *recipe) {
		if r != nil && !done[r] {
			done[r] = true
			need(r.free)
			code.Stms = append(code.Stms, r.stms...)
		}
	}
	for _, r := range pending {
		run(r)
	}
	need(ir.Free(last))
	code.Stms = append(code.Stms, last.Stms...)
	code = ir.Rename(code, b.Fresh, map[ir.Name]ir.Atom{s.index: index})
	b.DeclareAll(code)
	return b.Splice(code)
}

// copyLast makes the last statement bind a copy of its array.
func (f *flattener) copyLast(stms []*ir.Stm) []*ir.Stm {
	last := *stms[len(stms)-1]
	original := f.b.Param("", last.Results[0].Type)
	fresh := &ir.Stm{Exp: &ir.Manifest{Array: original.Name}, Results: last.Results, Pos: last.Pos}
	last.Results = []ir.Param{original}
	return append(stms[:len(stms)-1], &last, fresh)
}

// kernel returns the axis and the body of a construct over s.
func (f *flattener) kernel(s *space, build func() []ir.Atom) (ir.Axis, *ir.Body) {
	axis := f.b.Axis(s.size)
	return axis, f.b.Body(func() []ir.Atom { return f.point(s, axis.Index.Atom(), build) })
}

// scan emits a sweep over s, and returns a column for each value that build
// returns. The first are scanned, and no value is ragged.
func (f *flattener) scan(s *space, ops []*ir.Operator, build func() []ir.Atom) []ir.Atom {
	axis, body := f.kernel(s, build)
	results := make([]ir.Param, len(body.Results))
	for i, value := range body.Results {
		// A size may be negative if s has no points.
		if shape := f.b.TypeOf(value).Shape; len(shape) > 0 && i >= ir.OperandCount(ops) {
			shape = f.clamped(shape)
			body.Stms = append(body.Stms, f.b.Collect(func() { value = f.b.Reshape(value, shape) })...)
			body.Results[i] = value
		}
		results[i] = f.b.Param("", ir.ArrayOf(f.b.TypeOf(value), s.size))
	}
	if len(results) > 0 {
		f.b.Bind(results, &ir.Sweep{Scans: ops, Axis: axis, Body: body})
	}
	return ir.Atoms(results)
}

func (f *flattener) columns(s *space, build func() []ir.Atom) []ir.Atom { return f.scan(s, nil, build) }

func (f *flattener) column(s *space, build func() ir.Atom) ir.Atom {
	return f.columns(s, func() []ir.Atom { return []ir.Atom{build()} })[0]
}

// reduce emits the reduction of a scalar over s.
func (f *flattener) reduce(s *space, op prim.Op, neutral ir.Atom, build func() ir.Atom) ir.Atom {
	axis, body := f.kernel(s, func() []ir.Atom { return []ir.Atom{build()} })
	return f.b.Let("", f.b.TypeOf(neutral), &ir.Sweep{Reduces: f.operator(op, neutral), Axis: axis, Body: body})
}

// operator returns a commutative scalar operator, as a list of one.
func (f *flattener) operator(op prim.Op, neutral ir.Atom) []*ir.Operator {
	operator := f.operatorOn([]ir.Atom{neutral}, func(left, right []ir.Atom) []ir.Atom { return []ir.Atom{f.b.Apply(op, left[0], right[0])} })
	operator.Commutative = true
	return []*ir.Operator{operator}
}

// operatorOn returns an operator on tuples like its neutral element.
func (f *flattener) operatorOn(neutral []ir.Atom, body func(left, right []ir.Atom) []ir.Atom) *ir.Operator {
	op := &ir.Operator{Neutral: neutral, Left: f.b.Like(neutral), Right: f.b.Like(neutral)}
	op.Body = f.b.Body(func() []ir.Atom { return body(ir.Atoms(op.Left), ir.Atoms(op.Right)) })
	return op
}

// write emits a scatter over s, and returns the new destinations.
func (f *flattener) write(s *space, targets []ir.Target, build func() []ir.Atom) []ir.Atom {
	var results []ir.Param
	for _, target := range targets {
		for _, dest := range target.Dests {
			results = append(results, f.b.Param("", f.b.Lookup(dest).Type))
		}
	}
	axis, body := f.kernel(s, build)
	f.b.Bind(results, &ir.Scatter{Targets: targets, Axis: axis, Body: body})
	return ir.Atoms(results)
}

// into is the target of a plain scatter into vectors of one size.
func into(dests ...ir.Atom) []ir.Target {
	target := ir.Target{Rank: 1}
	for _, dest := range dests {
		target.Dests = append(target.Dests, dest.Name)
	}
	return []ir.Target{target}
}

// flush runs what is pending in s, and stores the values that the live names need.
func (f *flattener) flush(s *space, live func(ir.Name) bool) {
	if len(s.pending) == 0 {
		s.recent = nil
		return
	}
	var stored []ir.Param
	seen := map[ir.Name]bool{}
	var keep func(name ir.Name)
	keep = func(name ir.Name) {
		r := f.recipes[name]
		if r == nil || seen[name] {
			return
		}
		if seen[name] = true; r.pending {
			stored = append(stored, f.b.Lookup(name))
			return
		}
		for _, operand := range r.free {
			keep(operand)
		}
	}
	for _, name := range s.recent {
		if live(name) {
			keep(name)
		}
	}
	for i, column := range f.columns(s, func() []ir.Atom { return ir.Atoms(stored) }) {
		f.load(s, stored[i], column)
	}
}

// flushFor is flush where only these values are still needed.
func (f *flattener) flushFor(s *space, values []ir.Atom) {
	f.flush(s, func(name ir.Name) bool { return slices.Contains(values, ir.Var(name)) })
}

// choose emits a branch whose results have the same types in both arms.
func (f *flattener) choose(cond ir.Atom, then, otherwise func() []ir.Atom) []ir.Atom {
	e := &ir.If{Cond: cond, Then: f.b.Body(then), Else: f.b.Body(otherwise)}
	results := f.b.Like(e.Then.Results)
	f.b.Bind(results, e)
	return ir.Atoms(results)
}

func (f *flattener) chooseOne(cond ir.Atom, then, otherwise func() ir.Atom) ir.Atom {
	return f.choose(cond, func() []ir.Atom { return []ir.Atom{then()} }, func() []ir.Atom { return []ir.Atom{otherwise()} })[0]
}

// fresh returns binders like these under new names.
func (f *flattener) fresh(params []ir.Param) []ir.Param {
	params = ir.Renamer(f.b.Fresh, nil).ParamList(params)
	f.b.Declare(params...)
	return params
}
