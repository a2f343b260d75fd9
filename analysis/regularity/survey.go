package regularity

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
)

// Cause is a reason why threads cannot run some code. They cannot recurse, and all their
// memory is allocated before the launch.
type Cause uint8

// The causes.
const (
	Recursion Cause = iota + 1
	// VaryingSize is an array to make or update whose size differs between points.
	VaryingSize
	// GrowingState is a loop that makes arrays while its state changes size. Such state is
	// passed on in place, so the next iteration would overwrite it.
	GrowingState
)

// Obstacle is a statement that threads cannot run.
type Obstacle struct {
	Cause Cause
	Stm   *ir.Stm
}

// String says what is wrong, in the user's terms.
func (o *Obstacle) String() string {
	switch o.Cause {
	case Recursion:
		return fmt.Sprintf("the call at %v recurses", o.Stm.Pos)
	case GrowingState:
		return fmt.Sprintf("the loop at %v makes arrays while its state changes size", o.Stm.Pos)
	case VaryingSize:
	}
	return fmt.Sprintf("the size of %s at %v differs between points", o.Stm.Results[0].Spoken("an array"), o.Stm.Pos)
}

// Findings say how code fares if each point runs it on one thread.
type Findings struct {
	// Obstacle is the first reason why it cannot. The code is then ragged.
	Obstacle *Obstacle
	// Wide has the parallel constructs whose width differs between points, is not known to be
	// short, and stays the same throughout the loops around them, and the calls that hold one or
	// are of a large function.
	Wide map[*ir.Stm]bool
	// allocations counts the statements that need memory.
	allocations int
}

// Ragged reports whether there is an obstacle.
func (f Findings) Ragged() bool { return f.Obstacle != nil }

// Irregular reports whether the code is ragged or wide.
func (f Findings) Irregular() bool { return f.Ragged() || len(f.Wide) > 0 }

// A Survey finds out which names differ between the points of a nest, and what follows from it.
type Survey struct {
	Builder *ir.Builder
	Callees Callees
	// Given reports the names that are known to vary beforehand.
	Given func(ir.Name) bool
	// IsShort, if set, reports the widths that a thread may as well loop over.
	IsShort func(width ir.Atom) bool
	// InThread is set where the host does not follow the points.
	InThread bool
	// Sequential is set where the source wants inner constructs left to threads.
	Sequential bool

	Findings
	varying map[ir.Name]bool
	// unstorable is set if the host has followed the points to an array that cannot pass from
	// one kernel to the next, since its size differs between them. It then follows them nowhere.
	unstorable bool
	// inLoop has the names that the enclosing loops bind, and is nil outside loops.
	inLoop variance.Inside
}

// Of surveys a body in which these binders vary too.
func (s Survey) Of(body *ir.Body, varying ...ir.Param) *Survey {
	found := s
	found.varying, found.Wide = map[ir.Name]bool{}, map[*ir.Stm]bool{}
	found.mark(true, varying...)
	if found.bodies(true, body); found.unstorable {
		s.InThread = true
		return s.Of(body, varying...)
	}
	return &found
}

// Varies reports whether any of these values differs between points.
func (s *Survey) Varies(atoms ...ir.Atom) bool {
	return slices.ContainsFunc(atoms, func(a ir.Atom) bool { return s.varying[a.Name] || s.Given != nil && s.Given(a.Name) })
}

func (s *Survey) isRagged(p ir.Param) bool { return s.Varies(p.Type.Shape...) }

// depends reports whether the host could not compute a statement for all points.
func (s *Survey) depends(stm *ir.Stm) (found bool) {
	if s.InThread && !effects.IsArithmetic(stm.Exp) && !effects.IsSafeView(stm) {
		return true
	}
	w := ir.Walker{OnUse: func(name ir.Name) { found = found || s.Varies(ir.Var(name)) }, OnStm: func(*ir.Stm) bool { return !found }}
	w.Stm(stm)
	return found
}

// mark records that params vary if they do, and reports whether that is news.
func (s *Survey) mark(vary bool, params ...ir.Param) (news bool) {
	for _, p := range params {
		if vary && !s.Varies(p.Atom()) {
			s.varying[p.Name], news = true, true
		}
	}
	return news
}

func (s *Survey) object(does bool, cause Cause, stm *ir.Stm) {
	if does && s.Obstacle == nil {
		s.Obstacle = &Obstacle{cause, stm}
	}
}

// follows reports whether the host follows the points into a statement that these values steer.
func (s *Survey) follows(stm *ir.Stm, steering ...ir.Atom) bool {
	return !s.InThread && !s.Varies(steering...) && HoldsParallelism(s.Builder, stm, s.Callees)
}

func (s *Survey) bodies(followed bool, bodies ...*ir.Body) {
	outer := s.InThread
	s.InThread = outer || !followed
	for _, body := range bodies {
		for _, stm := range body.Stms {
			s.statement(stm)
		}
	}
	s.InThread = outer
}

func (s *Survey) statement(stm *ir.Stm) {
	needsMemory := false
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		s.branch(stm, e)
	case *ir.For, *ir.While:
		s.loop(stm)
	case *ir.Call:
		s.call(stm, e)
	case *ir.Update, *ir.FlatUpdate, *ir.OpenAcc:
		s.mark(true, stm.Results...)
		s.object(s.isRagged(stm.Results[0]), VaryingSize, stm)
	default:
		s.mark(s.depends(stm), stm.Results...)
		if p := ir.ParallelOf(e); p.Body != nil {
			s.construct(stm, p)
			needsMemory = ir.HasArray(stm.Results)
		} else {
			needsMemory = effects.MayAllocate(s.Builder, stm)
		}
	}
	s.unstorable = s.unstorable || !s.InThread && !effects.IsView(stm) && slices.ContainsFunc(stm.Results, s.isRagged)
	if needsMemory {
		s.mark(true, stm.Results...) // simplification has moved out the arrays that points can share
		s.allocations++
		s.object(slices.ContainsFunc(stm.Results, s.isRagged), VaryingSize, stm)
	} else if ir.IsControl(stm.Exp) && slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.IsArray() && !s.isRagged(p) }) {
		s.allocations++
	}
}

// results marks those of a branch or loop. One that the host does not follow is a single
// statement to it, and otherwise each result is like the values that it comes from.
func (s *Survey) results(stm *ir.Stm, followed bool, sources func(i int) []ir.Atom) {
	if !followed {
		s.mark(s.InThread || ir.HasArray(stm.Results) || s.Varies(ir.Vars(ir.Free(stm))...), stm.Results...)
		return
	}
	for i, p := range stm.Results {
		s.mark(p.Type.IsArray() || s.Varies(sources(i)...), p)
	}
}

func (s *Survey) branch(stm *ir.Stm, e *ir.If) {
	followed := s.follows(stm, e.Cond)
	s.bodies(followed, e.Then, e.Else)
	s.results(stm, followed, func(i int) []ir.Atom { return []ir.Atom{e.Then.Results[i], e.Else.Results[i]} })
}

func (s *Survey) loop(stm *ir.Stm) {
	init, state, body := ir.LoopOf(stm.Exp)
	counted, _ := stm.Exp.(*ir.For)
	writesParts := counted != nil && counted.WritesParts
	outer, before := s.inLoop, s.allocations
	if outer == nil && !writesParts && s.IsShort != nil {
		s.inLoop = variance.BoundIn(stm.Exp)
	}
	for i, p := range state {
		s.mark(p.Type.IsArray() || s.Varies(init[i]), p)
	}
	followed := s.follows(stm)
	for news := true; news; {
		if counted != nil {
			followed = followed && !s.Varies(counted.Trips)
			s.mark(!followed || writesParts, counted.Index)
		} else {
			followed = followed && !s.Varies(state[stm.Exp.(*ir.While).Cond].Atom())
		}
		s.mark(!followed, state...)
		s.bodies(followed, body)
		news = false
		for i, p := range state {
			news = s.mark(s.Varies(body.Results[i]), p) || news
		}
	}
	s.results(stm, followed, func(i int) []ir.Atom { return ir.Atoms(state[i : i+1]) })
	s.inLoop = outer
	s.object(s.allocations > before && slices.ContainsFunc(state, s.isRagged), GrowingState, stm)
}

func (s *Survey) construct(stm *ir.Stm, p ir.Parallel) {
	outer, followed := s.Sequential, s.follows(stm)
	s.Sequential = outer || stm.HasAttr("sequential")
	for _, axis := range p.Space {
		if s.Varies(axis.Size) {
			followed = false
			s.widen(stm, !stm.HasAttr("sequential_outer") && !s.inLoop[axis.Size.Name] && s.IsShort != nil && !s.IsShort(axis.Size))
		}
		s.mark(true, axis.Index)
	}
	s.Sequential = s.Sequential || stm.HasAttr("sequential_inner")
	s.bodies(followed, p.Body)
	for _, op := range p.Operators() {
		s.mark(true, slices.Concat(op.Left, op.Right)...)
		s.bodies(false, op.Body)
	}
	s.Sequential = outer
}

func (s *Survey) widen(stm *ir.Stm, wide bool) {
	if wide && !s.Sequential {
		s.Wide[stm] = true
	}
}

func (s *Survey) call(stm *ir.Stm, e *ir.Call) {
	callee := s.Callees.Summary(stm, func(arg int) bool { return s.Varies(e.Args[arg]) }, s.InThread)
	for i, p := range stm.Results {
		s.mark(p.Type.IsArray() || callee.Uniform == nil && s.depends(stm) || callee.Uniform != nil && !callee.Uniform[i], p)
	}
	if callee.Allocates {
		s.allocations++
	}
	s.widen(stm, callee.Wide && s.inLoop == nil || callee.Large)
	s.Obstacle = cmp.Or(s.Obstacle, callee.Obstacle)
}
