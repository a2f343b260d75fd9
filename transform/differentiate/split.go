package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// splitter moves inner maps out of a sweep. What stays is the head, which also yields
// arrays of the values that those maps need and that are too dear to compute again.
type splitter struct {
	emitter
	stm    *ir.Stm
	sweep  *ir.Sweep
	inside variance.Inside
	// stms is the body, and defs has its statement for each name.
	stms []*ir.Stm
	defs uses.Definitions

	reduces []*ir.Operator
	results []ir.Param
	values  []ir.Atom
	saved   map[ir.Name]ir.Atom
	// copies follow the definitions of saved arrays, which the body may go on to consume.
	copies map[*ir.Stm][]*ir.Stm
}

func (b emitter) newSplitter(stm *ir.Stm) *splitter {
	e := stm.Exp.(*ir.Sweep)
	s := &splitter{
		emitter: b, stm: stm, sweep: e, inside: variance.BoundIn(e), stms: slices.Clone(e.Body.Stms),
		defs: uses.Definitions{}, saved: map[ir.Name]ir.Atom{}, copies: map[*ir.Stm][]*ir.Stm{},
	}
	s.defs.Add(s.stms...)
	return s
}

func (s *splitter) yield(result ir.Param, value ir.Atom) {
	s.results, s.values = append(s.results, result), append(s.values, value)
}

// keep leaves some of the sweep's results to the head.
func (s *splitter) keep(positions ...int) {
	for _, i := range positions {
		s.yield(s.stm.Results[i], s.sweep.Body.Results[i])
	}
}

func (s *splitter) headStatements() (stms []*ir.Stm) {
	for _, stm := range s.stms {
		stms = append(append(stms, stm), s.copies[stm]...)
	}
	return stms
}

// emitHead prunes no body that contributes. In the return pass a contribution has no
// receipt until its accumulator is closed, so it would look dead.
func (s *splitter) emitHead() {
	body := &ir.Body{Stms: s.headStatements(), Results: s.values}
	if !ir.Contributes(body) {
		body = pruned(body, s.values)
	}
	s.Emit(s.stm.Binding(s.results, &ir.Sweep{Scans: s.sweep.Scans, Reduces: s.reduces, Axis: s.sweep.Axis, Body: body}))
}

// member is an array that the body yields at a position: value, transposed by perm.
type member struct {
	position int
	value    ir.Atom
	perm     []int
}

// group is a map that makes the values of its members, in their order, and nothing else.
type group struct {
	stm     *ir.Stm
	members []member
}

// groups sorts the arrays that the body yields at some positions by the maps that make
// them. It first makes perfect nests of those maps, since only such are tiled.
func (s *splitter) groups(positions []int) []*group {
	for _, g := range s.byProducer(positions) {
		if at := slices.Index(s.stms, g.stm); at >= 0 {
			parts := s.Collect(func() { s.distribute(g.stm, list.Map(g.members, func(m member) ir.Atom { return m.value })) })
			s.stms = slices.Replace(s.stms, at, at+1, parts...)
			s.defs.Add(parts...)
		}
	}
	groups := s.byProducer(positions)
	for _, g := range groups {
		e := g.stm.Exp.(*ir.Sweep)
		values := list.Map(g.members, func(m member) ir.Atom { return e.Body.Results[slices.Index(ir.Atoms(g.stm.Results), m.value)] })
		only := &ir.Sweep{Axis: e.Axis, Body: pruned(s.withoutContributions(e.Body), values)}
		g.stm = g.stm.Binding(s.SweepResults(only), only)
	}
	return groups
}

// withoutContributions drops those to accumulators outside a body, which only the head must make.
func (s *splitter) withoutContributions(body *ir.Body) *ir.Body {
	inside := variance.BoundIn(body)
	return s.Rewrite(body, func(stm *ir.Stm) bool {
		e, ok := stm.Exp.(*ir.Contribute)
		if !ok || inside.Has(e.Dests[0]) {
			return false
		}
		s.Define(stm.Results, ir.UnitAtom())
		return true
	})
}

func (s *splitter) byProducer(positions []int) (groups []*group) {
	for _, i := range positions {
		m := member{position: i, value: s.sweep.Body.Results[i]}
		producer := s.producerOf(&m)
		at := slices.IndexFunc(groups, func(g *group) bool { return g.stm == producer })
		if at < 0 {
			at, groups = len(groups), append(groups, &group{stm: producer})
		}
		groups[at].members = append(groups[at].members, m)
	}
	return groups
}

// producerOf returns the inner map that makes a value, looking through a copy and a
// transposition. Failing that it makes a map that only reads the value.
func (s *splitter) producerOf(m *member) *ir.Stm {
	def := s.defs[m.value.Name]
	if def != nil && len(def.Certs) == 0 && copied(def) != 0 {
		m.value, def = ir.Var(copied(def)), s.defs[copied(def)]
	}
	if def != nil && len(def.Certs) == 0 {
		if e, ok := def.Exp.(*ir.Rearrange); ok {
			m.value, m.perm, def = ir.Var(e.Array), e.Perm, s.defs[e.Array]
		}
	}
	if def != nil {
		if e, ok := def.Exp.(*ir.Sweep); ok && slices.Index(ir.Atoms(def.Results), m.value) >= e.Folded() {
			if _, _, ok := s.inputs(def, false); ok {
				return def
			}
		}
	}
	return s.Collect(func() { m.value = s.Tabulate(s.TypeOf(m.value).Shape[0], s.rowsOf([]ir.Atom{m.value}))[0] })[0]
}

// distribute emits a sweep such that some of its mapped results come from perfect nests
// of their own. A map of scalars is one already.
func (b emitter) distribute(stm *ir.Stm, wanted []ir.Atom) {
	isWanted := func(p ir.Param) bool { return slices.Contains(wanted, p.Atom()) }
	nested := list.Positions(stm.Results, func(p ir.Param) bool { return isWanted(p) && p.Type.Rank() > 1 })
	if nested == nil {
		b.Emit(stm)
		return
	}
	defer b.Under(stm.Pos, stm.Certs)()
	s := b.newSplitter(stm)
	s.reduces = s.sweep.Reduces
	s.keep(list.Positions(stm.Results, func(p ir.Param) bool { return !isWanted(p) })...)
	// nest binds results of the sweep by a new one, around statements from its body.
	nest := func(positions []int, body *ir.Body) {
		axis := b.Axis(s.sweep.Axis.Size)
		b.Bind(ir.Permuted(stm.Results, positions), &ir.Sweep{Axis: axis, Body: b.Nested(func() []ir.Atom {
			return s.replay(body, body, map[ir.Name]ir.Atom{s.sweep.Axis.Index.Name: axis.Index.Atom()})
		})})
	}
	nests := b.Collect(func() {
		for _, g := range s.groups(nested) {
			nest(list.Map(g.members, func(m member) int { return m.position }), b.Nested(func() (values []ir.Atom) {
				b.Emit(g.stm)
				for i, m := range g.members {
					values = append(values, b.Rearrange(g.stm.Results[i].Atom(), m.perm))
				}
				return values
			}))
		}
		for _, i := range list.Positions(stm.Results, func(p ir.Param) bool { return isWanted(p) && p.Type.Rank() == 1 }) {
			nest([]int{i}, &ir.Body{Results: s.sweep.Body.Results[i : i+1]})
		}
	})
	s.emitHead()
	b.Emit(nests...)
}

// replay emits a copy of a body, after what its user needs from the sweep's own. The
// values include that of the sweep's index.
func (s *splitter) replay(user ir.Node, body *ir.Body, values map[ir.Name]ir.Atom) []ir.Atom {
	repeated, saved, _ := s.inputs(user, true)
	for _, name := range saved {
		values[name] = s.At(s.save(name), values[s.sweep.Axis.Index.Name])
	}
	return s.Inline(&ir.Body{Stms: append(repeated, body.Stms...), Results: body.Results}, values)
}

func (s *splitter) save(name ir.Name) ir.Atom {
	if !present(s.saved[name]) {
		p, def := s.Lookup(name), s.defs[name]
		array := s.Param(p.Hint, ir.ArrayOf(p.Type, s.sweep.Axis.Size))
		s.saved[name], s.copies[def] = array.Atom(), append(s.copies[def], s.Collect(func() { s.yield(array, s.Copy(p.Atom())) })...)
	}
	return s.saved[name]
}

// maxRepeated bounds the float operations that are repeated for each element of an inner map.
const maxRepeated = 1

// inputs divides what a node needs from the body into statements to repeat and values to
// save. It fails if one of those has a size that varies.
func (s *splitter) inputs(user ir.Node, repeatFloats bool) (repeated []*ir.Stm, saved []ir.Name, ok bool) {
	seen, floats := map[ir.Name]bool{}, 0
	ok = true
	var need func(node ir.Node)
	need = func(node ir.Node) {
		for _, name := range ir.Free(node) {
			def := s.defs[name]
			if def == nil || seen[name] {
				continue
			}
			seen[name] = true
			if cheap, float := isCheap(def); cheap && (repeatFloats || !float) && s.hasInputs(def) {
				if need(def); float {
					floats++
				}
				repeated = append(repeated, def)
				continue
			}
			saved = append(saved, name)
			ok = ok && s.canSave(name)
		}
	}
	if need(user); repeatFloats && (floats > maxRepeated || !ok) {
		return s.inputs(user, false)
	}
	return repeated, saved, ok
}

// canSave reports whether a value has the same shape at every index.
func (s *splitter) canSave(name ir.Name) bool { return !s.inside.Varies(s.Lookup(name).Type) }

// hasInputs reports whether all that a statement needs can be saved or repeated.
func (s *splitter) hasInputs(stm *ir.Stm) bool {
	return !slices.ContainsFunc(ir.Free(stm), func(name ir.Name) bool {
		if s.defs[name] == nil || s.canSave(name) {
			return false
		}
		cheap, _ := isCheap(s.defs[name])
		return !cheap || !s.hasInputs(s.defs[name])
	})
}

// isCheap reports whether a statement is about as cheap to repeat as its value is to load,
// and whether it is arithmetic on floats.
func isCheap(stm *ir.Stm) (cheap, float bool) {
	if e, ok := stm.Exp.(*ir.Apply); ok {
		return !e.Type.IsFloat() || e.Op.Cost() == prim.Simple, e.Type.IsFloat()
	}
	// The simplifier reads an iota or a replicate without making it.
	return cost.IsCheap(stm, effects.Computes|effects.Asserts|effects.Loads|effects.Slices|effects.Regroups) ||
		ir.Is[*ir.Iota](stm) || ir.Is[*ir.Replicate](stm), false
}
