package resident

import (
	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// Pass keeps the scalars of every host function on the device.
var Pass = transform.Pass{Name: "resident", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

// program is what the work on all functions shares.
type program struct {
	funs    map[string]*ir.Fun
	globals map[ir.Name]ir.Param
	// portable has the functions of scalars that a block can call as they are.
	portable map[string]traits
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	prog = transform.Prune(prog) // simplification may have dropped the last use of a function
	p := &program{funs: prog.FunsByName(), globals: prog.Globals(), portable: map[string]traits{}}
	graph, onDevice := calls.Of(prog), globals.OfDeviceFunctions(prog)
	for _, node := range graph.BottomUp {
		p.notePortable(node.Fun)
	}
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		_, calledByKernels := onDevice[fun.Name]
		node := graph.Node(fun.Name)
		// Any other function may be called many times between two kernels.
		if calledByKernels || !node.IsEntry && node.Constant == nil && !launches(fun.Body) {
			return fun, nil
		}
		return p.function(fun), nil
	})
}

func (p *program) function(fun *ir.Fun) *ir.Fun {
	touchesElement := false
	ir.EachOnHost(fun.Body, func(stm *ir.Stm) { touchesElement = touchesElement || ir.Is[*ir.Index](stm) || ir.Is[*ir.Update](stm) })
	if !touchesElement {
		return fun
	}
	b := ir.BuilderFor(fun, p.globals)
	plan := newPlan(p, b, alias.ClassesOf(fun, p.funs), fun)
	if !plan.movesAnything() {
		return fun
	}
	r := &rewriter{plan: plan, recipes: map[ir.Name]*recipe{}}
	return b.Finish(fun, r.body(fun.Body, nil))
}

func launches(code ir.Node) bool {
	return ir.Any(code, func(stm *ir.Stm) bool { return ir.IsKernel(stm.Exp) })
}
