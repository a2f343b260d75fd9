package resident

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/doubles"
)

// kind says what may become of a statement of the host.
type kind uint8

const (
	// fixed stays as it is, and needs its operands.
	fixed kind = iota
	// movable is element code, which is on the host or the device as a whole.
	movable
	// kernel can repeat recipes.
	kernel
	// control is a branch or loop of the host, which can pass cells.
	control
	// filler is a replicate, an iota or a literal of scalars, which the device can write.
	filler
)

// step is a statement of the host, or the end of a body.
type step struct {
	stm    *ir.Stm
	kind   kind
	traits traits
	inputs []ir.Name
	// Steps are numbered in order. Those within this one go from start to end.
	start, end int
	// loops counts the loops around it.
	loops int
	// held is set once movable code has to stay on the host.
	held bool
}

// value is what the plan knows of a name that the host binds.
type value struct {
	known bool
	// loops counts those around its binder.
	loops int
	def   *step
	// lastUse is the last step in the binder's own body that has a use in it.
	lastUse *step
	needed  bool
	// readByHost is set if it is used by a kernel's launch, or by other code that stays on the host.
	readByHost bool
	// sources are needed if this is. Dependents are resident if this is.
	sources, dependents []ir.Name
	isState             bool
	// level is zero on the host. For a resident scalar it is one more than the
	// number of the loops around it in which it is read anew in every iteration.
	level int
}

// plan decides which scalars of a function are resident.
type plan struct {
	*classifier
	classes *alias.Classes
	// values are those of the names in bound.
	values       ir.Table[value]
	bound        []ir.Name
	steps        map[*ir.Stm]*step
	clock, loops int
	// movers and states are the movable steps and fillers, and the scalar state of
	// the host's loops.
	movers []*step
	states []ir.Name
	// kernels and overwrites go by the starts of steps.
	kernels    uses.Positions
	overwrites uses.Overwrites
	needs      []ir.Name
	// doublesOnDevice is set if the device needs f64 whatever the plan.
	doublesOnDevice bool
}

func newPlan(prog *program, b *ir.Builder, classes *alias.Classes, fun *ir.Fun) *plan {
	p := &plan{
		classifier: newClassifier(prog, b, fun), classes: classes,
		steps: map[*ir.Stm]*step{}, overwrites: uses.NewOverwrites(classes, prog.funs), doublesOnDevice: doubles.OnDevice(fun),
	}
	p.survey(fun.Body, nil)
	p.needAll(fun.Body.Results)
	for again := true; again; again = len(p.needs) > 0 {
		p.spreadNeeds()
		p.spreadLevels()
		p.waitOutsideLoops()
	}
	for _, s := range p.steps {
		if s.kind != movable || !p.moves(s) {
			for _, input := range s.inputs {
				p.at(input).readByHost = true
			}
		}
	}
	return p
}

// at returns the entry of a name. Constants and globals share one. That and those of
// new names are never resident.
func (p *plan) at(name ir.Name) *value {
	return p.values.At(max(name, 0))
}

func (p *plan) isResident(name ir.Name) bool { return p.at(name).level > 0 }

func (p *plan) need(name ir.Name) { p.needs = append(p.needs, name) }

func (p *plan) needAll(atoms []ir.Atom) {
	for _, a := range atoms {
		p.need(a.Name)
	}
}

func (p *plan) bind(params []ir.Param, def *step) {
	for _, param := range params {
		v := p.at(param.Name)
		p.bound = append(p.bound, param.Name)
		v.known, v.loops, v.def = true, p.loops, def
		p.needAll(param.Type.Shape)
	}
}

// passOn notes that a branch or loop hands from to to. A certificate has no cell.
func (p *plan) passOn(from ir.Atom, to ir.Param, spreads bool) {
	if to.IsArray() {
		return
	}
	if to.Type.Elem == prim.Unit {
		p.need(to.Name)
	}
	p.at(to.Name).sources = append(p.at(to.Name).sources, from.Name)
	if v := p.at(from.Name); spreads && v.known {
		v.dependents = append(v.dependents, to.Name)
	}
}

func (p *plan) enter(stm *ir.Stm) *step {
	p.clock++
	return &step{stm: stm, start: p.clock, end: p.clock, loops: p.loops}
}

func (p *plan) survey(body *ir.Body, state []ir.Param) {
	p.bind(state, nil)
	for _, stm := range body.Stms {
		s := p.enter(stm)
		p.steps[stm] = s
		p.surveyStep(s)
		s.end = p.clock
		p.bind(stm.Results, s)
	}
	end := p.enter(nil)
	// For a name from further out, the survey of its own body has the last word.
	for name, at := range uses.Last(body) {
		if v := p.at(name); at == len(body.Stms) {
			v.lastUse = end
		} else {
			v.lastUse = p.steps[body.Stms[at]]
		}
	}
}

// maxLiteral bounds the elements of a literal that a block writes one by one.
const maxLiteral = 64

func (p *plan) kindOf(s *step) kind {
	stm := s.stm
	switch e := stm.Exp.(type) { // partial
	case *ir.Replicate:
		if !p.b.TypeOf(e.Value).IsArray() {
			return filler
		}
	case *ir.Iota:
		return filler
	case *ir.ArrayLit:
		if stm.Results[0].Type.Rank() == 1 && len(e.Rows) <= maxLiteral {
			return filler
		}
	}
	s.traits = p.of(stm)
	switch t := s.traits; {
	case ir.IsKernel(stm.Exp):
		return kernel
	case t.foreign && (ir.Is[*ir.If](stm) || ir.IsControl(stm.Exp) && launches(stm)):
		return control
	case t.foreign, t.loops && !t.walksMemory(), !t.writes && ir.HasArray(stm.Results), !p.doublesOnDevice && doubles.In(p.b, stm):
		return fixed
	default:
		return movable
	}
}

func (p *plan) surveyStep(s *step) {
	if s.kind = p.kindOf(s); s.kind == control {
		p.surveyControl(s)
		return
	}
	s.inputs = ir.Free(s.stm)
	ir.Each(s.stm, func(stm *ir.Stm) { p.overwrites.Add(stm, s.start) })
	switch s.kind {
	case kernel:
		p.kernels = append(p.kernels, s.start)
		p.surveyKernel(s.stm)
	case movable:
		p.surveyMovable(s)
	case filler:
		p.movers = append(p.movers, s)
		if ir.Is[*ir.ArrayLit](s.stm) { // the others become kernels, which can follow the device's checks
			p.needs = append(p.needs, s.stm.Certs...)
		}
	default:
		p.needs = append(p.needs, s.inputs...)
	}
}

func (p *plan) surveyMovable(s *step) {
	p.movers = append(p.movers, s)
	for _, result := range s.stm.Results {
		if result.IsArray() {
			continue
		}
		if ir.Is[*ir.Index](s.stm) && result.Type.Elem == prim.Unit {
			p.need(result.Name)
		}
		for _, input := range s.inputs {
			if v := p.at(input); v.known {
				v.dependents = append(v.dependents, result.Name)
			}
		}
	}
}

// surveyKernel needs what the launch depends on, and what operators use.
func (p *plan) surveyKernel(stm *ir.Stm) {
	all := ir.Walker{OnUse: p.need}
	w := ir.Walker{
		OnType:     func(t ir.Type) bool { all.Type(t); return false },
		OnAxis:     func(axis ir.Axis) bool { all.Axis(axis); return false },
		OnGroup:    func(group *ir.Group) bool { all.Group(group); return false },
		OnOneGroup: func(e *ir.OneGroup) bool { p.needAll([]ir.Atom{e.Size, e.Longest, e.Work}); return true },
		OnOperator: func(op *ir.Operator) bool { all.Operator(op); return false },
		OnCall: func(call *ir.Call) bool {
			// Any of them may be a size of the memory that the callee borrows.
			for _, arg := range call.Args {
				if p.funs[call.Fun].PerThread && p.b.TypeOf(arg).Elem == prim.I64 {
					p.need(arg.Name)
				}
			}
			return false
		},
	}
	w.Stm(stm)
}

func (p *plan) surveyControl(s *step) {
	stm := s.stm
	p.needs = append(p.needs, stm.Certs...)
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		p.need(e.Cond.Name)
		p.survey(e.Then, nil)
		p.survey(e.Else, nil)
		ir.EachPassed(stm, func(to ir.Param, from ir.Atom) { p.passOn(from, to, true) })
		return
	case *ir.For:
		p.need(e.Trips.Name)
	case *ir.While:
		p.need(e.State[e.Cond].Name)
	}
	init, state, body := ir.LoopOf(stm.Exp)
	p.loops++
	p.survey(body, state)
	p.loops--
	for i, param := range state {
		p.passOn(init[i], param, false)
		p.passOn(body.Results[i], param, true)
		if v := p.at(param.Name); !param.IsArray() {
			v.isState, v.dependents = true, append(v.dependents, stm.Results[i].Name)
			p.states = append(p.states, param.Name)
		}
	}
}

// spreadNeeds stops at the results of loops, which the host can read when they end.
func (p *plan) spreadNeeds() {
	for len(p.needs) > 0 {
		name := p.needs[len(p.needs)-1]
		p.needs = p.needs[:len(p.needs)-1]
		v := p.at(name)
		if !v.known || v.needed || p.b.Lookup(name).IsArray() {
			continue
		}
		v.needed = true
		p.needs = append(p.needs, v.sources...)
		if s := v.def; s != nil && s.kind == movable && !s.traits.walksMemory() {
			p.hold(s)
		}
	}
}

// hold keeps a step on the host.
func (p *plan) hold(s *step) {
	if !s.held {
		s.held, p.needs = true, append(append(p.needs, s.inputs...), ir.Names(s.stm.Results)...)
	}
}

func (p *plan) spreadLevels() {
	for _, name := range p.bound {
		p.at(name).level = 0
	}
	var raised []*value
	raise := func(name ir.Name, level int) {
		v := p.at(name)
		if level = min(level, v.loops+1); !v.needed && level > v.level && (!v.isState || level > v.loops) {
			v.level, raised = level, append(raised, v)
		}
	}
	for _, s := range p.movers {
		for _, result := range s.stm.Results {
			if (s.traits.reads || s.traits.walksMemory()) && !result.IsArray() {
				raise(result.Name, math.MaxInt)
			}
		}
	}
	for len(raised) > 0 {
		v := raised[len(raised)-1]
		raised = raised[:len(raised)-1]
		for _, dependent := range v.dependents {
			raise(dependent, v.level)
		}
	}
}

// waitOutsideLoops needs the scalars from before a loop that would otherwise cost
// a block in each of its iterations.
func (p *plan) waitOutsideLoops() {
	for _, name := range p.states {
		if v := p.at(name); v.level == 0 && slices.ContainsFunc(v.sources, p.isResident) {
			p.need(name)
		}
	}
	for _, s := range p.movers {
		if t := s.traits; !t.reads && !t.loops && (t.writes || t.fails || ir.Is[*ir.ArrayLit](s.stm)) {
			if level := p.levelOfInputs(s); 0 < level && level <= s.loops {
				p.hold(s)
			}
		}
	}
}

func (p *plan) levelOfInputs(s *step) (level int) {
	for _, input := range s.inputs {
		level = max(level, p.at(input).level)
	}
	return level
}

// moves reports whether movable code or a filler leaves the host.
func (p *plan) moves(s *step) bool {
	return !s.held && (s.traits.reads || s.traits.walksMemory() || p.levelOfInputs(s) > 0)
}

// guardsOnlyDevice reports whether a step is a check that nothing on the host relies on.
func (p *plan) guardsOnlyDevice(s *step) bool {
	return ir.Is[*ir.Assert](s.stm) && !s.held && !p.at(s.stm.Results[0].Name).readByHost
}

func (p *plan) movesAnything() bool { return slices.ContainsFunc(p.movers, p.moves) }
