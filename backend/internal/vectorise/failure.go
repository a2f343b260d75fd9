package vectorise

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
)

// A program that fails has no results, so all lanes stop when one fails a check. That costs one
// test, where masks would make everything after a check divergent: a loop's counters and pointers too.
//
//	if i >= n { shown = i; status = 1; break }
//	    m = active & i >= n;  if any(m) { shown = i[first lane of m]; status = 1; break }
//
// The variables concerned are marked imp.Decl.ForFailure, and stay scalars.

// reportsFailure reports whether a statement mentions no other variables than those, and has no break.
func (p *plan) reportsFailure(stmt imp.Stmt) bool {
	switch s := stmt.(type) { // partial
	case *imp.Assign:
		return p.Decl(s.Var).ForFailure && p.onlyAboutFailure(s)
	case *imp.If:
		return p.testedStatus(s.Cond) != 0 && p.onlyAboutFailure(s) && !imp.ContainsStmt([]imp.Stmt{s}, imp.Is[*imp.Break])
	}
	return false
}

func (p *plan) onlyAboutFailure(stmt imp.Stmt) bool {
	only := true
	(&imp.Walker{OnUse: func(name imp.Name) { only = only && p.Decl(name).ForFailure }}).Stmt(stmt)
	return only
}

// testedStatus returns the variable for failures that a condition compares with a constant, or zero.
func (p *plan) testedStatus(cond imp.Expr) imp.Name {
	if test, ok := cond.(*imp.Apply); ok && len(test.Args) == 2 {
		for i, arg := range test.Args {
			_, withConstant := test.Args[1-i].(*imp.Const)
			if ref, ok := arg.(*imp.Ref); ok && withConstant && p.Decl(ref.Var).ForFailure {
				return ref.Var
			}
		}
	}
	return 0
}

// stopsForFailure returns the status of the thread if the last of some statements is a break for
// a failure, or a test that does nothing but that. Otherwise it returns zero.
func (p *plan) stopsForFailure(stmts []imp.Stmt) imp.Name {
	last := len(stmts) - 1
	switch s := stmts[last].(type) { // partial
	case *imp.If:
		if len(s.Then) == 1 && len(s.Else) == 0 && imp.Is[*imp.Break](s.Then[0]) {
			return p.testedStatus(s.Cond)
		}
	case *imp.Break:
		if set, ok := stmts[max(last-1, 0)].(*imp.Assign); ok && p.Decl(set.Var).ForFailure {
			return set.Var
		}
	}
	return 0
}

// isFailing reports whether a region is run only to stop for a failure.
func (r *region) isFailing() bool {
	last := len(r.steps) - 1
	return last >= 0 && r.steps[last].shared && imp.Is[*imp.Break](r.steps[last].stmt)
}

// ofFirstLane returns the value that an expression has in the first active lane.
func (p *plan) ofFirstLane(e imp.Expr, active build.Value) build.Value {
	if p.shapeOf(e) == uniform {
		return p.ValueOf(e)
	}
	lane := p.Var("lane", lowestBit(p.Var("lanes", maskBits(active))))
	return p.letVector("", p.vector(e, active)).At(lane).Value()
}

// passOnFailure follows the loop of one trip that stood for a region, and repeats a break out of that for a failure.
func (p *plan) passOnFailure(r *region) {
	if r.failed != 0 {
		p.BreakIf(p.ValueOf(imp.Var(r.failed)).NonZero())
	}
}
