package steps

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// callee is what is known of a function, together with those that it calls.
type callee struct {
	// hasArrays is set if it works on any. The host's call of such a function must be inlined.
	hasArrays bool
	// staysOnHost is set if it recurses, traces or reads a tuning parameter.
	staysOnHost bool
	// work is in instructions. It goes by a guess for the trips of loops.
	work float64
	// sizes has the parameters on which the memory of a thread function depends.
	sizes []int
}

func (p *program) studyCallees(prog *ir.Program) map[string]*callee {
	callees := map[string]*callee{}
	for _, fun := range prog.Funs {
		callees[fun.Name] = &callee{}
	}
	isArray := func(name ir.Name) bool { return p.globals[name].IsArray() }
	for _, node := range calls.Of(prog).BottomUp {
		fun, c := node.Fun, callees[node.Fun.Name]
		if len(node.Sites) == 0 {
			continue
		}
		c.hasArrays = ir.HasArray(fun.Params) || effects.Any(fun.Body, effects.Arrays) || slices.ContainsFunc(ir.Free(fun), isArray)
		c.staysOnHost = node.Recursive || !c.hasArrays && ir.Any(fun.Body, func(stm *ir.Stm) bool { return ir.Is[*ir.Trace](stm) || ir.Is[*ir.Tunable](stm) })
		for _, inner := range node.Callees {
			c.hasArrays = c.hasArrays || callees[inner.Fun.Name].hasArrays
			c.staysOnHost = c.staysOnHost || callees[inner.Fun.Name].staysOnHost
		}
		c.work = min(cost.Guess(fun.Body, func(callee string) float64 { return callees[callee].work }), launchWork)
		if fun.PerThread {
			c.sizes = sizeParams(fun, callees)
		}
	}
	return callees
}

func sizeParams(fun *ir.Fun, callees map[string]*callee) (positions []int) {
	var sizes []ir.Atom
	for _, result := range fun.Results {
		sizes = append(sizes, result.Type.Shape...)
	}
	ir.Each(fun.Body, func(stm *ir.Stm) {
		for _, result := range stm.Results {
			sizes = append(sizes, result.Type.Shape...)
		}
		if call, ok := stm.Exp.(*ir.Call); ok {
			for _, i := range callees[call.Fun].sizes {
				sizes = append(sizes, call.Args[i])
			}
		}
	})
	for i, p := range fun.Params {
		if slices.Contains(sizes, p.Atom()) {
			positions = append(positions, i)
		}
	}
	return positions
}
