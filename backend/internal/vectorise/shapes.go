package vectorise

import (
	"cmp"
	"math"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// shape says how a value differs between the lanes of a vectorised loop.
type shape struct {
	kind shapeKind
	// step is how much more a linear value is in each lane than in the one before, with wrapping.
	step int64
}

type shapeKind uint8

const (
	// isUnassigned is for a variable that the loop does not change, which is read as uniform.
	isUnassigned shapeKind = iota
	isLinear
	isVarying
)

var (
	unassigned  = shape{}
	uniform     = shape{kind: isLinear}
	consecutive = shape{kind: isLinear, step: 1}
	varying     = shape{kind: isVarying}
)

// linear returns the shape for a step. A long one is no use, and might overflow.
func linear(step int64) shape {
	const longest = 1 << 20
	if step < -longest || step > longest {
		return varying
	}
	return shape{isLinear, step}
}

// region is a list of statements in a vectorised loop.
type region struct {
	parent *region
	depth  int
	steps  []step
	// loop marks a loop's body, and breaks a region with a break of some lanes out of that.
	loop, breaks bool
	// failed is the variable that tells of a failure, if all lanes may break out of the loop for one.
	failed imp.Name
	// divergent is set if the lanes that are in the parent may not all be in here,
	// or not equally often.
	divergent bool
}

// step is a statement, with the arms of a branch or the body of a loop.
type step struct {
	stmt  imp.Stmt
	inner []*region
	// shared marks a statement about a failure, which runs once for all lanes.
	shared bool
}

// variable is what is known of a variable that a vectorised loop mentions.
type variable struct {
	shape shape
	// home is the innermost region that has all its mentions, or nil if there are
	// some outside the loop. Nothing is left in it from an earlier visit there.
	home              *region
	mentions          int
	mostlyConsecutive bool
	// interleaved marks a private block that has been given room for all lanes.
	interleaved bool
	// vector holds a varying variable in the output.
	vector build.Value
}

// plan is the analysis of a loop whose trips are to be lanes.
type plan struct {
	*function
	body  *region
	facts map[imp.Name]*variable
	// changed is set until the shapes reach a fixed point.
	changed, impossible bool
	gathers             int
}

// planFor returns nil unless a statement is a loop that is to be vectorised.
func (f *function) planFor(stmt imp.Stmt) *plan {
	loop, isLoop := stmt.(*imp.For)
	if !isLoop || loop.Independent == nil || !f.ValueOf(loop.Step).Is(1) {
		return nil
	}
	p := f.newPlan()
	p.note(loop.Var, p.body).shape = consecutive
	if !p.analyse(loop.Body) || p.facts[loop.Var].home == nil || !p.isProfitable() {
		return nil
	}
	return p
}

func (f *function) newPlan() *plan {
	return &plan{function: f, body: &region{loop: true}, facts: map[imp.Name]*variable{}}
}

// analyse finds the regions and shapes, and reports whether lanes can run a body together.
func (p *plan) analyse(body []imp.Stmt) bool {
	p.buildRegion(p.body, body)
	for name, v := range p.facts {
		if v.mentions < p.mentions[name] {
			v.home = nil
		}
	}
	for p.changed = true; p.changed && !p.impossible; {
		p.changed = false
		p.findShapes(p.body)
	}
	return !p.impossible
}

// note records a mention of a variable, and moves its home out to the nearest common region.
func (p *plan) note(name imp.Name, at *region) *variable {
	v := p.facts[name]
	if v == nil {
		v = &variable{home: at}
		p.facts[name] = v
	}
	for v.home != at {
		if v.home.depth > at.depth {
			v.home = v.home.parent
		} else {
			at = at.parent
		}
	}
	v.mentions++
	return v
}

// buildRegion fills r with a step for each statement.
func (p *plan) buildRegion(r *region, body []imp.Stmt) {
	mention := imp.Walker{OnUse: func(name imp.Name) { p.note(name, r) }}
	for i, stmt := range body {
		st := step{stmt: stmt}
		if status := p.stopsForFailure(body[:i+1]); status != 0 || p.reportsFailure(stmt) {
			mention.Stmt(stmt)
			r.steps, r.failed = append(r.steps, step{stmt: stmt, shared: true}), cmp.Or(status, r.failed)
			continue
		}
		enter := func(loop bool, body []imp.Stmt) *region {
			inner := &region{parent: r, depth: r.depth + 1, loop: loop}
			p.buildRegion(inner, body)
			if !loop {
				r.breaks, r.failed = r.breaks || inner.breaks, cmp.Or(r.failed, inner.failed)
			}
			st.inner = append(st.inner, inner)
			return inner
		}
		switch s := stmt.(type) { // partial
		case *imp.Assign, *imp.Store, *imp.Atomic:
			mention.Stmt(s)
		case *imp.Call:
			mention.Stmt(s)
			p.impossible = p.impossible || p.versionOf(s.Fun) == nil
		case *imp.If:
			mention.Expr(s.Cond)
			enter(false, s.Then)
			enter(false, s.Else)
		case *imp.For:
			mention.ExprList([]imp.Expr{s.From, s.To, s.Step})
			p.note(s.Var, enter(true, s.Body))
		case *imp.Loop:
			enter(true, s.Body)
		case *imp.Break:
			r.breaks = true
		default:
			p.impossible = true
		}
		r.steps = append(r.steps, st)
	}
}

// partial reports whether an assignment in a region must keep what other lanes hold.
func (p *plan) partial(name imp.Name, at *region) bool {
	home := p.facts[name].home
	for ; at != home; at = at.parent {
		if at.divergent || at.parent == nil {
			return true
		}
	}
	return false
}

func (p *plan) assign(name imp.Name, s shape, at *region) {
	v := p.facts[name]
	if p.Decl(name).ForFailure {
		return
	}
	if v.shape != unassigned && v.shape != s || p.partial(name, at) {
		s = varying
	}
	if v.shape != s {
		v.shape, p.changed = s, true
	}
	p.impossible = p.impossible || s == varying && p.Decl(name).Space != imp.NoSpace
}

func (p *plan) diverge(r *region) {
	p.changed = p.changed || !r.divergent
	r.divergent = true
}

func (p *plan) findShapes(r *region) {
	for _, st := range r.steps {
		if st.shared {
			continue
		}
		switch s := st.stmt.(type) { // partial
		case *imp.Assign:
			p.assign(s.Var, p.shapeOf(s.Value), r)
			p.facts[s.Var].mostlyConsecutive = p.mostlyConsecutive(s.Value)
		case *imp.Store:
			// Trips that share a private block have an element each.
			shared := p.Decl(s.To.Block).Space == imp.Private && !p.ownedByLane(s.To.Block)
			p.impossible = p.impossible || shared && p.shapeOf(s.To.Index) == uniform
		case *imp.Call:
			for _, result := range s.Results {
				p.assign(result, p.shapeOfCall(s), r)
			}
		case *imp.Atomic:
			if s.Old != 0 {
				p.assign(s.Old, varying, r)
			}
		case *imp.If:
			if p.shapeOf(s.Cond) != uniform {
				p.diverge(st.inner[0])
				p.diverge(st.inner[1])
			}
		case *imp.For:
			counter := p.shapeOf(s.From)
			if p.shapeOf(s.Step) != uniform {
				counter = varying
			}
			p.assign(s.Var, counter, st.inner[0])
			if p.facts[s.Var].shape != uniform || p.shapeOf(s.To) != uniform {
				p.diverge(st.inner[0])
			}
			p.impossible = p.impossible || p.facts[s.Var].home != st.inner[0]
		case *imp.Break:
			onlySome, loop := false, r
			for ; !loop.loop; loop = loop.parent {
				onlySome = onlySome || loop.divergent
			}
			if onlySome {
				p.diverge(loop)
			}
		}
		for _, inner := range st.inner {
			p.findShapes(inner)
		}
	}
}

// ownedByLane reports whether each lane has a copy of a block. They are interleaved.
func (p *plan) ownedByLane(block imp.Name) bool {
	return p.Decl(block).Space == imp.Private && p.facts[block].home != nil
}

func (p *plan) shapeOf(expr imp.Expr) shape {
	switch e := expr.(type) { // partial
	case *imp.Ref:
		return cmp.Or(p.facts[e.Var].shape, uniform)
	case *imp.Load:
		if p.ownedByLane(e.From.Block) || p.shapeOf(e.From.Index) != uniform {
			return varying
		}
	case *imp.Convert:
		// A wider type would not wrap where the narrower does.
		if s := p.shapeOf(e.Value); s == uniform || e.From.IsInt() && e.To.IsInt() && e.To.Bits() <= e.From.Bits() {
			return s
		}
		return varying
	case *imp.Bitcast:
		if p.shapeOf(e.Value) != uniform {
			return varying
		}
	case *imp.Apply:
		return p.shapeOfOp(e)
	}
	return uniform
}

func (p *plan) shapeOfOp(e *imp.Apply) shape {
	var steps [3]int64
	for i, arg := range e.Args {
		s := p.shapeOf(arg)
		if s == varying {
			return varying
		}
		steps[i] = s.step
	}
	// A factor that is not a small constant counts as too large.
	factor := func(i int) int64 {
		if c, ok := e.Args[i].(*imp.Const); ok {
			return min(max(c.Value.Int(), math.MinInt32), math.MaxInt32)
		}
		return math.MaxInt32
	}
	switch {
	case steps == [3]int64{}:
		return uniform
	case e.Op == prim.Add:
		return linear(steps[0] + steps[1])
	case e.Op == prim.Sub:
		return linear(steps[0] - steps[1])
	case e.Op == prim.Neg:
		return linear(-steps[0])
	case e.Op == prim.Mul && steps[1] == 0:
		return linear(steps[0] * factor(1))
	case e.Op == prim.Mul && steps[0] == 0:
		return linear(steps[1] * factor(0))
	case e.Op == prim.Shl && steps[1] == 0 && factor(1) >= 0 && factor(1) < 32:
		return linear(steps[0] << factor(1))
	default:
		return varying
	}
}
