package scanfuse

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/fusion/fuse"
)

// Pass fuses the scans of every function.
// Disabling fusion disables it too.
var Pass = transform.Pass{Name: "scanfuse", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	if !ctx.Enabled(fuse.Pass.Name) {
		return prog, nil
	}
	funs, globals := prog.FunsByName(), prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		if !ir.Any(fun.Body, ir.Is[*ir.SegScan]) {
			return fun, nil
		}
		b := ir.BuilderFor(fun, globals)
		f := &fuser{funs: funs, b: b, classes: sync.OnceValue(func() *alias.Classes { return alias.ClassesOf(fun, funs) })}
		f.defs = sync.OnceValue(func() uses.Definitions { return uses.DefinitionsIn(fun.Body) })
		return b.Finish(fun, f.body(fun.Body)), nil
	})
}

type fuser struct {
	funs map[string]*ir.Fun
	b    *ir.Builder
	// These look at the whole function, which most scans give no cause for.
	classes func() *alias.Classes
	defs    func() uses.Definitions
}

func (f *fuser) body(body *ir.Body) *ir.Body {
	pairs, moved := map[int]*pair{}, map[int]*pair{}
	if slices.ContainsFunc(body.Stms, ir.Is[*ir.SegScan]) {
		for _, p := range f.pairsIn(body) {
			pairs[p.consumerAt], moved[p.scanAt] = p, p
		}
	}
	// lasts has the array of one element that serves for the last of a scan.
	lasts := map[ir.Name]ir.Name{}
	reading := ir.Mapper{OnIndex: func(e *ir.Index) *ir.Index {
		if last := lasts[e.Array]; last != 0 && f.isLast(e) {
			return &ir.Index{Array: last, Slice: []ir.DimIndex{ir.At(ir.Int(0))}}
		}
		return e
	}}
	nested := ir.Mapper{OnBody: f.body}
	return f.b.Body(func() []ir.Atom {
		for at, stm := range body.Stms {
			f.b.Pos = stm.Pos
			if len(lasts) > 0 {
				stm = reading.Stm(stm)
			}
			switch {
			case moved[at] != nil:
				moved[at].scan = stm
				f.reduceEarly(moved[at], lasts)
			case pairs[at] != nil:
				f.join(pairs[at], stm, lasts)
			case ir.IsControl(stm.Exp):
				f.b.Emit(nested.Stm(stm))
			default:
				f.b.Emit(stm)
			}
		}
		return body.Results
	})
}
