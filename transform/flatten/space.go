package flatten

import (
	"fmt"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/distribute"
)

// space is a flat range of points, whose number the host knows.
type space struct {
	size ir.Atom
	// index is the number of a point, in recipes.
	index  ir.Name
	parent *space
	// up finds the parent's index. Without it, the space is its parent again, in a
	// nested body of the host.
	up *distribute.Recipe
	// layouts are those that were computed in this space's body of the host.
	layouts []*segments
	// stored has the columns of scalars that were made or received there.
	stored map[ir.Atom]ir.Atom
}

func (s *space) remember(value, column ir.Atom) {
	if s.stored == nil {
		s.stored = map[ir.Atom]ir.Atom{}
	}
	s.stored[value] = column
}

// columnOf returns a column that has a scalar for each point, if there is one.
func (s *space) columnOf(value ir.Atom) (column ir.Atom) {
	for same := s; same != nil && same.index == s.index && !column.IsVar(); same = same.parent {
		column = same.stored[value]
	}
	return column
}

func (f *flattener) isRagged(p ir.Param) bool { return f.AnyVaries(p.Type.Shape...) }

// spaceOf makes a space without a parent.
func (f *flattener) spaceOf(axis ir.Axis) *space {
	f.Pin(axis.Index.Name)
	return &space{size: axis.Size, index: axis.Index.Name}
}

// child makes a space whose point k belongs to the point of s that owner finds.
func (f *flattener) child(s *space, size ir.Atom, owner func(k ir.Atom) ir.Atom) *space {
	inner := f.spaceOf(f.b.Axis(size))
	inner.parent, inner.up = s, f.NewRecipe(func() { f.b.Define([]ir.Param{f.b.Lookup(s.index)}, owner(ir.Var(inner.index))) })
	return inner
}

// again returns s for use in a nested body of the host.
func (s *space) again() *space { return &space{size: s.size, index: s.index, parent: s} }

// define says how a thread computes p.
func (f *flattener) define(p ir.Param, value func() ir.Atom) {
	f.Define(p, func() { f.b.Define([]ir.Param{p}, value()) })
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
		f.Forget(p.Name)
		b.Bind([]ir.Param{p}, &ir.Receipt{Of: column.Name})
		return
	}
	f.define(p, func() ir.Atom { return b.Reshape(b.At(column, ir.Var(s.index)), p.Type.Shape) })
	if p.Type.IsArray() {
		f.settle(p, s, f.flat(column), func() ir.Atom { return b.Apply(prim.Mul, ir.Var(s.index), f.count(p.Type.Shape)) })
	} else {
		s.remember(p.Atom(), column)
	}
}

// finding returns the recipe by which a point of s finds its index in an enclosing space.
func (s *space) finding(index ir.Name) *distribute.Recipe {
	for ; s.parent != nil; s = s.parent {
		if s.up != nil && s.parent.index == index {
			return s.up
		}
	}
	return nil
}

// point emits what build does at the point of s with this index, after whatever it needs.
func (f *flattener) point(s *space, index ir.Atom, build func() []ir.Atom) []ir.Atom {
	return f.b.Inline(f.Point(f.b.Body(build), s.finding), map[ir.Name]ir.Atom{s.index: index})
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

// reduce emits the reduction of a scalar over s. Each operator has one neutral element.
func (f *flattener) reduce(s *space, op prim.Op, neutral ir.Atom, build func() ir.Atom) ir.Atom {
	return f.bookkeep(fmt.Sprint("reduce_", op), s, f.deriveOf(f.b.TypeOf(neutral), build), func(f *flattener, s *space, operand ir.Atom) []ir.Atom {
		return f.b.Reduce(s.size, f.b.Primitive(op, neutral), func(i ir.Atom) []ir.Atom { return f.point(s, i, ir.Just(operand)) })
	})[0]
}

// write emits a scatter over s, and returns the new destinations.
func (f *flattener) write(s *space, targets []ir.Target, build func() []ir.Atom) []ir.Atom {
	e := &ir.Scatter{Targets: targets}
	results := f.b.Like(ir.Vars(ir.AliasingOf(e, nil).Consumed))
	e.Axis, e.Body = f.kernel(s, build)
	return f.b.LetAll(results, e)
}

// into is the target of a plain scatter into vectors of one size.
func into(dests ...ir.Atom) []ir.Target { return []ir.Target{{Dests: ir.NamesOf(dests), Rank: 1}} }

// operator returns a commutative scalar operator, as a list of one.
func (f *flattener) operator(op prim.Op, neutral ir.Atom) []*ir.Operator {
	return []*ir.Operator{f.b.Primitive(op, neutral)}
}

// fresh returns binders like these under new names.
func (f *flattener) fresh(params []ir.Param) []ir.Param {
	return f.b.Instances(params, map[ir.Name]ir.Atom{})
}
