package narrow

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// variable is what is known about a variable of the input.
type variable struct {
	decl imp.Decl
	// span holds every value that it takes. Until seen, it has taken none.
	span span
	seen bool
	// fixed keeps its type: something other than an assignment gives it values.
	fixed bool
	// parameter marks one of the kernel.
	parameter bool
	// values are those of its assignments in code that can run.
	values []imp.Expr
	// assignments counts them in all code.
	assignments int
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
		if v := &f.vars[name]; !v.counting {
			v.stray = true
		}
	}}
	others := imp.Walker{
		OnExpr: func(e imp.Expr) bool { reads.Expr(e); return false },
		OnUse:  f.fix,
	}
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *imp.Assign:
			f.vars[s.Var].assignments++
			f.vars[s.Var].stray = true
			reads.Expr(s.Value)
		case *imp.If:
			reads.Expr(s.Cond)
			f.survey(s.Then)
			f.survey(s.Else)
		case *imp.For:
			reads.ExprList([]imp.Expr{s.From, s.To, s.Step})
			v := &f.vars[s.Var]
			v.counts, v.counting, v.stray = true, true, v.stray || v.counts
			f.survey(s.Body)
			v.counting = false
		case *imp.Loop:
			f.survey(s.Body)
		default:
			others.Stmt(s)
		}
	}
}

// fix is for a variable that may hold anything.
func (f *function) fix(name imp.Name) {
	v := &f.vars[name]
	v.span, v.seen, v.fixed, v.need = spanOfType(v.decl.Type), true, true, needsAll
}

// findRanges widens the spans until they hold all that is assigned. After the
// first rounds a bound that moves goes to its type's, so there are few.
func (f *function) findRanges(body []imp.Stmt) {
	for f.round, f.moved = 0, true; f.moved; f.round++ {
		f.moved = false
		clear(f.spans)
		for i := range f.vars {
			f.vars[i].values = f.vars[i].values[:0]
		}
		f.ranges(body)
	}
}

func (f *function) ranges(body []imp.Stmt) {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *imp.Assign:
			f.vars[s.Var].values = append(f.vars[s.Var].values, s.Value)
			f.include(s.Var, f.span(s.Value))
		case *imp.If:
			cond := f.span(s.Cond)
			if cond.holds(1) {
				f.ranges(s.Then)
			}
			if cond.holds(0) {
				f.ranges(s.Else)
			}
		case *imp.For:
			f.hasLanes = f.hasLanes || f.isIndependent(s)
			if counted, bounded := f.counted(s); !bounded {
				f.include(s.Var, spanOfType(f.vars[s.Var].decl.Type))
				f.ranges(s.Body)
			} else if counted.lo <= counted.hi {
				f.include(s.Var, counted)
				// The counter also holds the value that ends the loop.
				if step := f.span(s.Step); !step.fits() || !counted.plus(span{0, max(step.hi, 1)}).fits() {
					f.vars[s.Var].oversteps = true
				}
				f.ranges(s.Body)
			}
		case *imp.Loop:
			f.ranges(s.Body)
		default:
		}
	}
}

// counted returns the values that a loop's body sees of its counter, with lo above
// hi if it never runs. It fails if the counter may wrap or is seen outside.
func (f *function) counted(s *imp.For) (counted span, bounded bool) {
	v := &f.vars[s.Var]
	from, to, step := f.span(s.From), f.span(s.To), f.span(s.Step)
	t := v.decl.Type
	if v.stray || v.fixed || !from.ordered(t) || !to.ordered(t) {
		return span{}, false
	}
	if from.lo >= to.hi {
		return span{1, 0}, true
	}
	return span{from.lo, to.hi - 1}, step.natural() && to.hi-1 <= spanOfType(t).hi-step.hi
}

func (f *function) include(name imp.Name, s span) {
	v := &f.vars[name]
	if v.seen && s.within(v.span) {
		return
	}
	// What is assigned once only follows its operands, unless it is one of them.
	if all := spanOfType(v.decl.Type); v.seen && (f.round > 2 || f.round > 0 && v.assignments > 1) {
		if s.lo < v.span.lo {
			s.lo = all.lo
		}
		if s.hi > v.span.hi {
			s.hi = all.hi
		}
	}
	if v.seen {
		s = s.join(v.span)
	}
	v.span, v.seen, f.moved = s, true, true
}

// span bounds an expression. A variable that is still unset counts as zero.
func (f *function) span(expr imp.Expr) span {
	switch e := expr.(type) {
	case *imp.Const:
		if e.Value.Type.IsFloat() {
			return everything
		}
		return point(e.Value.Int())
	case *imp.Ref:
		if v := &f.vars[e.Var]; v.decl.Space == imp.NoSpace && !v.decl.Type.IsFloat() {
			return v.span
		}
		return everything
	case *imp.Apply:
		s, known := f.spans[e]
		if !known {
			var args [3]span
			for i, arg := range e.Args {
				args[i] = f.span(arg)
			}
			s = spanOfOp(e.Op, e.Type, args[:len(e.Args)])
			f.spans[e] = s
		}
		return s
	case *imp.Convert:
		return f.converted(e.Value, e.From, e.To)
	case *imp.Bitcast:
		return f.converted(e.Value, e.From, e.To)
	case *imp.Query:
		return point(f.target.Query(e.Property))
	case *imp.Where:
		switch e.Coordinate {
		case imp.LocalID:
			return span{0, f.target.GroupSize - 1}
		case imp.GroupID:
			return span{0, f.guard.mostGroups - 1}
		case imp.GroupSize:
			return point(f.target.GroupSize)
		}
	case *imp.Load, *imp.Setting, *imp.Enough:
	}
	return spanOfType(f.typeOf(expr))
}

func (f *function) converted(x imp.Expr, from, to prim.Type) span {
	if from.IsFloat() || !to.IsInt() {
		return spanOfType(to)
	}
	return f.span(x).wrapped(to)
}

func (f *function) typeOf(e imp.Expr) prim.Type {
	return imp.TypeOf(e, func(name imp.Name) prim.Type { return f.vars[name].decl.Type })
}
