package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// Pass simplifies every function. Pass.At gives the same at a later stage.
var Pass = transform.Pass{Name: "simplify", From: ir.SOACs, To: ir.SOACs, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	funs, all, literals := prog.FunsByName(), prog.Globals(), globals.Literals(prog)
	repeated := calls.Of(prog).Repeated()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		f := &function{ctx: ctx, Fun: *fun, funs: funs, globals: all, literals: literals, placed: prog.Stage == ir.Mem}
		f.keepsArgumentChecks = prog.Stage == ir.SOACs // since calls may yet be trimmed
		f.isCalled = repeated[fun.Name]
		return f.simplified(fun), nil
	})
}

// WithoutDeadCode returns a body of the mem stage, less what its results do not need.
func WithoutDeadCode(body *ir.Body) *ir.Body {
	return newCollector(&function{Fun: ir.Fun{Body: body}, placed: true}).run()
}

// maxRounds bounds the work on a function. Most need three or four.
const maxRounds = 16

// Fun simplifies one function, and keeps its signature. Of funs it reads only
// which parameters and results of the callees are unique.
func Fun(ctx *transform.Context, fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	return (&function{ctx: ctx, Fun: *fun, funs: funs, globals: globals}).simplified(fun)
}

// simplified returns the very function that f was made of, if nothing changes.
func (f *function) simplified(fun *ir.Fun) *ir.Fun {
	if f.placed {
		f.Body = newRewriter(f, ranges.New(&f.Fun, f.globals)).run()
		f.Body = newCollector(f).run()
	} else {
		f.runRounds()
	}
	if f.Body == fun.Body {
		return fun
	}
	return new(f.Fun)
}

func (f *function) runRounds() {
	f.classes = alias.ClassesOf(&f.Fun, f.funs)
	rewriter, collector, hoister := newRewriter(f, ranges.New(&f.Fun, f.globals)), newCollector(f), newHoister(f)
	var given *ir.Body // to the hoister, last time
	for range maxRounds {
		before := f.Body
		f.Body = rewriter.run()
		if f.Body = collector.run(); f.Body == given {
			return
		} else if f.Body != before {
			f.classes = alias.ClassesOf(&f.Fun, f.funs)
		}
		given = f.Body
		if f.Body = hoister.run(); f.Body == before {
			return
		}
	}
}

// function is what the three walks share: the function as it is now, its
// surroundings, and the statements of the bodies that are being rebuilt.
type function struct {
	ir.Fun
	ctx     *transform.Context
	funs    map[string]*ir.Fun
	globals map[ir.Name]ir.Param
	// literals, where it is given, has the globals that are arrays of known constants.
	literals map[ir.Name]*ir.Stm
	classes  *alias.Classes
	// placed is set at the mem stage, which needs no classes.
	placed bool
	// keepsSlopes is set by BeforeDerivative.
	keepsSlopes bool
	// keepsArgumentChecks is set by BeforeTrimming, and by the pass at the soacs stage.
	keepsArgumentChecks bool
	// precedesFusion is set by BeforeTrimming, which runs after differentiation, and first runs before fusion.
	precedesFusion bool
	// isUntrimmed is set while the arguments of some call may yet turn out to be unused.
	isUntrimmed bool
	// isCalled is set if it may run many times, on different arguments, and mayBeInlined if that may yet change.
	isCalled, mayBeInlined bool
	// out is a stack: each open body has its statements so far, innermost last.
	out []*ir.Stm
}

func (f *function) fresh() ir.Name {
	f.Names++
	return ir.Name(f.Names)
}

// isPlaced reports whether a statement yields memory whose use has been decided. It keeps
// its form, and only its operands and the statements in its bodies are rewritten.
func (f *function) isPlaced(stm *ir.Stm) bool { return f.placed && effects.Of(stm).Has(effects.Arrays) }

// closeBody makes a body of the statements from out[start] on. It is the very
// body that it replaces if they are the same, which is how a round sees that it
// changed nothing.
func (f *function) closeBody(old *ir.Body, start int, results []ir.Atom) *ir.Body {
	stms := f.out[start:]
	f.out = f.out[:start]
	if slices.Equal(stms, old.Stms) && slices.Equal(results, old.Results) {
		return old
	}
	return &ir.Body{Stms: slices.Clone(stms), Results: results}
}

// withExp returns the statement with another expression.
func withExp(stm *ir.Stm, exp ir.Exp) *ir.Stm {
	if exp == stm.Exp {
		return stm
	}
	return stm.With(exp)
}

// withBody returns the loop with another body.
func withBody(loop ir.Exp, body *ir.Body) ir.Exp {
	if _, _, old := ir.LoopOf(loop); body == old {
		return loop
	}
	return ir.WithBody(loop, body)
}

// combiningBy returns the operator with another body.
func combiningBy(op *ir.Operator, body *ir.Body) *ir.Operator {
	if body == op.Body {
		return op
	}
	return &ir.Operator{Neutral: op.Neutral, Commutative: op.Commutative, Left: op.Left, Right: op.Right, Body: body}
}

func allKept(n int) []bool { return slices.Repeat([]bool{true}, n) }
