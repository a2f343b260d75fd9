package narrow

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// variable is what is known about a variable of the input.
type variable struct {
	decl *imp.Decl
	// interval holds every value that it takes. Until seen, it has taken none.
	interval prim.Interval
	// values are those of its assignments in code that can run.
	values []imp.Expr
	// assignments counts them in all code.
	assignments int32
	seen        bool
	// isRead is set once the present round has gone by its interval.
	isRead bool
	// fixed keeps its type: something other than an assignment gives it values.
	fixed bool
	// parameter marks one of the kernel.
	parameter bool
	// counts marks the counter of a loop. Counting is set inside that loop, and
	// stray once it has been mentioned anywhere else.
	counts, counting, stray bool
	// oversteps marks a counter whose last value, after the loop, may not fit an i32.
	oversteps bool
	need      need
}

// survey notes how each variable is given its values.
func (f *function) survey(body []imp.Stmt) {
	reads := imp.Walker{OnUse: func(name imp.Name) {
		v := &f.vars[name]
		v.stray = v.stray || !v.counting
	}}
	// What a statement mentions outside its expressions gets a value in some other way.
	w := imp.Walker{OnExpr: func(e imp.Expr) bool { reads.Expr(e); return false }, OnUse: f.fix}
	w.OnAssign = func(s *imp.Assign) bool {
		f.vars[s.Var].assignments++
		reads.Stmt(s)
		return false
	}
	w.OnFor = func(s *imp.For) bool {
		reads.ExprList([]imp.Expr{s.From, s.To, s.Step})
		v := &f.vars[s.Var]
		v.counts, v.counting, v.stray = true, true, v.stray || v.counts
		w.StmtList(s.Body)
		v.counting = false
		return false
	}
	w.StmtList(body)
}

// fix is for a variable that may hold anything.
func (f *function) fix(name imp.Name) {
	v := &f.vars[name]
	v.interval, v.seen, v.fixed, v.need = v.decl.Type.Interval(), true, true, needsAll
}

// findRanges widens the ranges until they hold all that is assigned, which takes another round if one
// moved after it was read. After the first rounds a bound that moves goes to its type's, so there are few.
func (f *function) findRanges(body []imp.Stmt) {
	for f.round, f.moved = 0, true; f.moved; f.round++ {
		f.moved = false
		for i := range f.vars {
			f.vars[i].values, f.vars[i].isRead = f.vars[i].values[:0], false
		}
		f.ranges(body)
	}
}

func (f *function) ranges(body []imp.Stmt) {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *imp.Assign:
			f.vars[s.Var].values = append(f.vars[s.Var].values, s.Value)
			f.include(s.Var, f.rangeOf(s.Value))
		case *imp.If:
			cond := f.rangeOf(s.Cond)
			if cond.Contains(1) {
				f.ranges(s.Then)
			}
			if cond.Contains(0) {
				f.ranges(s.Else)
			}
		case *imp.For:
			f.hasLanes = f.hasLanes || f.isIndependent(s)
			if counted, bounded := f.counted(s); !bounded {
				f.include(s.Var, f.vars[s.Var].decl.Type.Interval())
				f.ranges(s.Body)
			} else if !counted.IsEmpty() {
				f.include(s.Var, counted)
				// The counter also holds the value that ends the loop.
				step := f.rangeOf(s.Step)
				if last, _ := counted.Plus(prim.Interval{Lo: 0, Hi: max(step.Hi, 1)}); !fitsI32(step) || !fitsI32(last) {
					f.vars[s.Var].oversteps = true
				}
				f.ranges(s.Body)
			}
		case *imp.Loop:
			f.ranges(s.Body)
		case *imp.Store, *imp.Break, *imp.Return, *imp.Call, *imp.Barrier, *imp.Fence, *imp.Atomic, *imp.Shuffle, *imp.Alloc, *imp.Release,
			*imp.FailureBlock, *imp.Launch, *imp.Copy, *imp.Upload, *imp.Raise, *imp.Trace, *imp.Mark, *imp.Pack:
		}
	}
}

// counted returns the values that a loop's body sees of its counter, with lo above
// hi if it never runs. It fails if the counter may wrap or is seen outside.
func (f *function) counted(s *imp.For) (counted prim.Interval, bounded bool) {
	v := &f.vars[s.Var]
	from, to, step := f.rangeOf(s.From), f.rangeOf(s.To), f.rangeOf(s.Step)
	t := v.decl.Type
	if v.stray || v.fixed || !from.Ordered(t) || !to.Ordered(t) {
		return prim.Interval{}, false
	}
	if from.Lo >= to.Hi {
		return prim.Interval{Lo: 1, Hi: 0}, true
	}
	return prim.Interval{Lo: from.Lo, Hi: to.Hi - 1}, step.NonNegative() && to.Hi-1 <= t.Interval().Hi-step.Hi
}

func (f *function) include(name imp.Name, s prim.Interval) {
	v := &f.vars[name]
	if v.seen && s.Within(v.interval) {
		return
	}
	// What is assigned once only follows its operands, unless it is one of them.
	if all := v.decl.Type.Interval(); v.seen && (f.round > 2 || f.round > 0 && v.assignments > 1) {
		if s.Lo < v.interval.Lo {
			s.Lo = all.Lo
		}
		if s.Hi > v.interval.Hi {
			s.Hi = all.Hi
		}
	}
	if v.seen {
		s = s.Union(v.interval)
	}
	v.interval, v.seen, f.moved = s, true, f.moved || v.isRead
}

// rangeOf bounds an expression. A variable that is still unset counts as zero.
func (f *function) rangeOf(expr imp.Expr) prim.Interval {
	switch e := expr.(type) {
	case *imp.Const:
		return e.Value.Interval()
	case *imp.Ref:
		if v := &f.vars[e.Var]; v.decl.Space == imp.NoSpace && !v.decl.Type.IsFloat() {
			v.isRead = true
			return v.interval
		}
	case *imp.Apply:
		if f.rangeCache == nil || !slices.ContainsFunc(e.Args, isApply) {
			return f.rangeOfApply(e)
		}
		s, seen := f.rangeCache[e]
		if !seen {
			s = f.rangeOfApply(e)
			f.rangeCache[e] = s
		}
		return s
	case *imp.Convert:
		return prim.ConvertInterval(e.To, e.From, f.rangeOf(e.Value))
	case *imp.Bitcast:
		return prim.ConvertInterval(e.To, e.From, f.rangeOf(e.Value))
	case *imp.Query:
		f.answers[e.Property] = f.target.Query(e.Property)
		return prim.Point(f.answers[e.Property])
	case *imp.Where:
		switch e.Coordinate {
		case imp.LocalID:
			return prim.Interval{Lo: 0, Hi: f.target.GroupSize - 1}
		case imp.GroupID:
			return prim.Interval{Lo: 0, Hi: f.guard.mostGroups - 1}
		case imp.GroupSize:
			return prim.Point(f.target.GroupSize)
		}
	case *imp.Load, *imp.Setting, *imp.Enough, *imp.Advice, *imp.SubgroupLane, *imp.Ramp, *imp.MaskBits:
	}
	return f.typeOf(expr).Interval()
}

func isApply(e imp.Expr) bool {
	_, is := e.(*imp.Apply)
	return is
}

// rangeOfApply skips the operands that the first makes irrelevant. Those are often queries about another kind of device.
func (f *function) rangeOfApply(e *imp.Apply) prim.Interval {
	args := [3]prim.Interval{f.rangeOf(e.Args[0])}
	if first := args[0]; e.Op == prim.Select && first.IsPoint() {
		return f.rangeOf(e.Args[2-first.Lo])
	} else if e.Op == prim.And && first == prim.Point(0) {
		return first
	}
	for i, arg := range e.Args[1:] {
		args[i+1] = f.rangeOf(arg)
	}
	return prim.EvalInterval(e.Op, e.Type, args[:len(e.Args)]...)
}

// fitsI32 reports whether an i32 holds the values and their negations.
func fitsI32(x prim.Interval) bool {
	return x.Within(prim.Interval{Lo: -math.MaxInt32, Hi: math.MaxInt32})
}

func (f *function) typeOf(e imp.Expr) prim.Type {
	return imp.TypeOf(e, func(name imp.Name) prim.Type { return f.vars[name].decl.Type })
}
