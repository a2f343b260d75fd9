package vectorise

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Kernel rewrites a legal kernel and its functions for vectors of so many lanes.
func Kernel(kernel *imp.Kernel, funs []*imp.Fun, lanes int64) (*imp.Kernel, []*imp.Fun) {
	u := &unit{lanes: lanes, scalar: map[string]*imp.Fun{}, versions: map[string]*version{}}
	for _, fun := range funs {
		f := *fun
		f.Body, f.Locals = u.rewrite(f.Body, f.Variables(), slices.Concat(f.Params, f.Results))
		u.scalar[fun.Name], u.funs = fun, append(u.funs, &f)
	}
	k := *kernel
	k.Body, k.Locals = u.rewrite(k.Body, k.Variables(), k.Params)
	return &k, u.calledFrom(k.Body)
}

// function is a body that is being rewritten. Its Decls are indexed by name, so the first is unused.
type function struct {
	*unit
	build.Builder
	mentions imp.Mentions
}

// newFunction counts the variables in signature as mentioned by a caller.
func (u *unit) newFunction(body []imp.Stmt, decls []*imp.Decl, signature []imp.Decl) *function {
	own := list.Map(decls, func(decl *imp.Decl) imp.Decl { return *decl })
	return &function{unit: u, Builder: build.Builder{Base: -1, Decls: own}, mentions: imp.MentionsIn(body, signature...)}
}

// rewrite returns a body and its locals.
func (u *unit) rewrite(body []imp.Stmt, decls []*imp.Decl, signature []imp.Decl) ([]imp.Stmt, []imp.Decl) {
	f := u.newFunction(body, decls, signature)
	body = f.stmts(body)
	return body, f.locals(signature)
}

func (f *function) locals(signature ...[]imp.Decl) []imp.Decl {
	outer := slices.Concat(signature...)
	return list.Filter(f.Decls[1:], func(decl imp.Decl) bool { return decl.Name != 0 && !declares(outer, decl.Name) })
}

func declares(decls []imp.Decl, name imp.Name) bool {
	return slices.ContainsFunc(decls, func(decl imp.Decl) bool { return decl.Name == name })
}

// stmts vectorises the outermost loops that have a plan.
func (f *function) stmts(body []imp.Stmt) []imp.Stmt {
	return f.Collect(func() {
		for _, stmt := range body {
			if p := f.planFor(stmt); p != nil {
				p.outerLoop(stmt.(*imp.For))
			} else {
				f.Emit(imp.MapBodies(stmt, f.stmts))
			}
		}
	})
}

// masks say which lanes are in a region, and in the innermost loop around it. The second is
// absent if that loop's lanes leave together.
//
// A Break in the output is taken once no lane is left in the region. It leaves either that
// loop, or the loop of one trip that branch puts around an arm.
type masks struct{ active, looping build.Value }

// outerLoop does the work of a loop, as many trips at a time as there are lanes.
func (p *plan) outerLoop(loop *imp.For) {
	counter, to := p.held(loop.Var), p.Let("end", p.ValueOf(loop.To))
	p.Set(counter, p.ValueOf(loop.From))
	p.byVectors(p.body, counter, p.ValueOf(loop.From), to, func(present build.Value) {
		outer, active := p.declareVectors(nil), p.newVector("active", present)
		if body := func() { p.region(p.body, masks{active, active}) }; p.body.breaks {
			p.once(body)
			p.passOnFailure(p.body)
			p.takeFirstLane(outer, present.And(active.Not()), p.Break)
		} else {
			body()
		}
		p.takeChanges(outer)
	})
}

// byVectors steps a counter, which is at from, by a vector at a time, and tells trip which lanes are below to.
//
// A short body is written twice, first for whole vectors. Its mask is then a constant, and so its
// accesses are plain ones, from which a processor can forward a store to a load.
func (p *plan) byVectors(body *region, counter, from, to build.Value, trip func(present build.Value)) {
	left := to.Sub(counter).Bits()
	count, isKnown := to.Sub(from).Expr.(*imp.Const)
	allWhole := isKnown && count.Value.Int()%p.lanes == 0
	if allWhole || p.isWorthWritingTwice(body) && (!isKnown || count.Value.Int() >= p.lanes) {
		p.Loop(func() {
			p.BreakIf(counter.Ge(to).Or(left.Lt(build.IntOf(left.Type, p.lanes))))
			trip(broadcast(build.Bool(true)))
			p.Set(counter, counter.Plus(p.lanes))
		})
		if allWhole {
			return
		} else if body.failed != 0 {
			p.If(p.ValueOf(imp.Var(body.failed)).NonZero(), func() { p.Set(counter, to) })
		}
	}
	p.Loop(func() {
		p.BreakIf(counter.Ge(to))
		width := p.Var("width", left.AtMost(p.lanes))
		trip(p.newVector("present", ascending(build.Int32(0)).Lt(broadcast(width.To(prim.I32)))))
		p.Set(counter, counter.Add(width.To(counter.Type)))
	})
}

// once writes code that a Break can leave.
func (p *plan) once(body func()) {
	p.Loop(func() {
		body()
		if _, left := p.Stmts[len(p.Stmts)-1].(*imp.Break); !left {
			p.Break()
		}
	})
}

// declareVectors makes room for the lanes in each variable that needs it. It returns the varying
// ones that are also mentioned outside the loop, which keep their scalar beside a new vector.
func (p *plan) declareVectors(params []imp.Decl) (outer []build.Value) {
	for _, name := range slices.Sorted(maps.Keys(p.facts)) {
		switch v, scalar := p.facts[name], p.ValueOf(imp.Var(name)); {
		case p.ownedByLane(name) && !v.interleaved:
			p.Decl(name).Count, v.interleaved = p.ValueOf(p.Decl(name).Count).Times(p.lanes).Expr, true
		case v.shape != varying:
		case v.home == nil:
			v.vector, outer = p.newVector(p.Decl(name).Hint, broadcast(scalar)), append(outer, scalar)
		default:
			v.vector, p.Decl(name).Vector = scalar, true
			if !declares(params, name) {
				p.Set(scalar, broadcast(build.Zero(scalar.Type)))
			}
		}
	}
	return outer
}

// takeChanges sets the outer variables from the first lane that changed any.
func (p *plan) takeChanges(outer []build.Value) {
	changed := build.Bool(false)
	for _, scalar := range outer {
		now, before := p.facts[scalar.Name()].vector, broadcast(scalar)
		if scalar.Type.IsFloat() {
			now, before = now.Bits(), before.Bits()
		}
		changed = changed.Or(now.Ne(before))
	}
	if len(outer) > 0 {
		p.takeFirstLane(outer, changed, func() {})
	}
}

// takeFirstLane sets the outer variables from the first lane of a mask, if it has one.
func (p *plan) takeFirstLane(outer []build.Value, mask build.Value, then func()) {
	lanes := p.Var("lanes", maskBits(mask))
	p.If(lanes.NonZero(), func() {
		lane := p.Var("lane", lowestBit(lanes))
		for _, scalar := range outer {
			p.Set(scalar, p.facts[scalar.Name()].vector.At(lane).Value())
		}
		then()
	})
}

func (p *plan) region(r *region, m masks) {
	for _, st := range r.steps {
		if st.shared {
			p.Emit(st.stmt)
			continue
		}
		switch s := st.stmt.(type) { // partial
		case *imp.Assign:
			p.set(s.Var, p.valueFor(s.Var, s.Value, m.active), r, m.active)
		case *imp.Call:
			p.call(s, r, m.active)
		case *imp.Store:
			p.store(s, r, m.active)
		case *imp.Atomic:
			p.atomic(s, m.active)
		case *imp.If:
			p.branch(s, st.inner, m)
		case *imp.For:
			p.countedLoop(s, st.inner[0], m)
		case *imp.Loop:
			inside := p.enterLoop(st.inner[0], m)
			p.Loop(func() { p.region(st.inner[0], inside) })
		default: // a Break, as no other statement has a plan
			if m.looping.Exists() {
				p.Set(m.looping, m.looping.And(m.active.Not()))
			}
			p.Break()
		}
	}
}

// set assigns a rewritten value in a region.
func (p *plan) set(name imp.Name, value build.Value, r *region, active build.Value) {
	if !p.Decl(name).ForFailure && p.partial(name, r) {
		value = active.Select(value, p.held(name))
	}
	p.Set(p.held(name), value)
}

func (p *plan) branch(s *imp.If, arms []*region, m masks) {
	if !arms[0].divergent {
		p.IfElse(p.ValueOf(s.Cond), func() { p.region(arms[0], m) }, func() { p.region(arms[1], m) })
		return
	}
	cond := p.newVector("cond", p.vector(s.Cond, m.active))
	for i, taken := range []build.Value{cond, cond.Not()} {
		arm := arms[i]
		if len(arm.steps) == 0 {
			continue
		}
		inside := masks{p.newVector("active", m.active.And(taken)), m.looping}
		p.If(build.Bool(p.isCheap(arm)).Or(anyLane(inside.active)), func() {
			if !arm.breaks {
				p.region(arm, inside)
				return
			}
			p.once(func() { p.region(arm, inside) })
			p.passOnFailure(arm)
			p.keepLanes(m.active, m.looping)
		})
	}
}

// keepLanes takes from a mask the lanes where cond does not hold, and breaks if none is left.
func (p *plan) keepLanes(mask, cond build.Value) {
	p.Set(mask, mask.And(cond))
	p.BreakIf(anyLane(mask).Not())
}

func (p *plan) enterLoop(body *region, m masks) masks {
	if !body.divergent {
		return masks{active: m.active}
	}
	looping := p.newVector("looping", m.active)
	return masks{looping, looping}
}

func (p *plan) countedLoop(s *imp.For, body *region, m masks) {
	inside := p.enterLoop(body, m)
	if p.facts[s.Var].shape == uniform && p.shapeOf(s.To) == uniform {
		p.Emit(&imp.For{Var: s.Var, From: s.From, To: s.To, Step: s.Step, Body: p.Collect(func() { p.region(body, inside) })})
		return
	}
	if p.facts[s.Var].shape == consecutive && p.shapeOf(s.To) == uniform && p.ValueOf(s.Step).Is(p.lanes) && !body.breaks {
		// The lanes take turns along a range, so all but the last trip have them all.
		counter, to := p.held(s.Var), p.Let("end", p.ValueOf(s.To))
		p.Set(counter, p.ValueOf(s.From))
		p.byVectors(body, counter, p.ValueOf(s.From), to, func(present build.Value) {
			p.Set(inside.active, m.active.And(present))
			p.If(anyLane(inside.active), func() { p.region(body, inside) })
		})
		return
	}
	counter, to := p.held(s.Var), p.letVector("end", p.vector(s.To, m.active))
	p.Set(counter, p.valueFor(s.Var, s.From, m.active))
	p.Loop(func() {
		p.keepLanes(inside.active, p.vector(imp.Var(s.Var), inside.active).Lt(to))
		p.region(body, inside)
		p.Set(counter, counter.Add(p.valueFor(s.Var, s.Step, inside.active)))
	})
}

// atomic has the lanes take turns.
func (p *plan) atomic(s *imp.Atomic, active build.Value) {
	operands := slices.DeleteFunc([]imp.Expr{s.At.Index, s.Value, s.Expected}, func(e imp.Expr) bool { return e == nil })
	p.eachLane(p.vectors(operands, active), active, func(lane build.Value, scalars []build.Value) {
		one := &imp.Atomic{Op: s.Op, At: imp.Address{Block: s.At.Block, Type: s.At.Type, Index: scalars[0].Expr}, Value: scalars[1].Expr}
		if p.Emit(one); s.Expected != nil {
			one.Expected = scalars[2].Expr
		}
		if s.Old != 0 {
			old := p.Declare("old", s.At.Type, imp.NoSpace)
			one.Old = old.Name()
			p.Store(p.held(s.Old).At(lane), old)
		}
	})
}
