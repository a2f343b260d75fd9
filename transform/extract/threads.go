package extract

import (
	"fmt"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

func (p *program) needsHost(stm *ir.Stm) bool {
	switch e := stm.Exp.(type) { // partial
	case *ir.Call:
		return p.onDevice[e.Fun] == nil
	case *ir.Tunable, *ir.Threshold, *ir.Receipt:
		return true
	}
	return false
}

// obstacleToThreads says why a kernel's threads cannot run its code, if they cannot.
func (x *extractor) obstacleToThreads(kernel ir.Node) (obstacle string) {
	inside := variance.BoundIn(kernel)
	if ir.Any(kernel, func(stm *ir.Stm) bool {
		if x.needsHost(stm) {
			obstacle = fmt.Sprintf("only the host can make the call or read the tuning parameter at %v", stm.Pos)
		} else if inside.Varies(ir.Type{Shape: x.sizeArgs(stm)}) {
			obstacle = fmt.Sprintf("the memory for the call at %v is known only inside the kernel", stm.Pos)
		}
		return obstacle != ""
	}) {
		return obstacle
	}
	survey := regularity.Survey{Builder: x.b, Callees: x.program, Given: inside.Has, InThread: true}
	bodies := ir.Walker{OnBody: func(body *ir.Body) bool {
		if found := survey.Of(body); found.Ragged() {
			obstacle = found.Obstacle.String()
		}
		return false
	}}
	bodies.Node(kernel)
	return obstacle
}

// Summary and IsParallel make a program the regularity.Callees of prepared code, in which every
// call that is left is one for a thread to make.
func (p *program) Summary(call *ir.Stm, _ func(int) bool, _ bool) regularity.Summary {
	device := p.deviceCallee(call)
	return regularity.Summary{Allocates: device != nil && device.allocates}
}

func (*program) IsParallel(*ir.Call) bool { return false }

func (x *extractor) holdsParallelism(n ir.Node) bool {
	return regularity.HoldsParallelism(x.b, n, x.program)
}

// needsOnlyPrivate reports whether sequential code fits in a thread's own memory.
func (x *extractor) needsOnlyPrivate(code ir.Node) bool {
	return !ir.Any(code, func(stm *ir.Stm) bool {
		if device := x.deviceCallee(stm); device != nil {
			return !device.private
		}
		return x.needsHost(stm) || (effects.MayAllocate(x.b, stm) || ir.IsControl(stm.Exp)) && !fitPrivate(stm.Results)
	})
}

func fitPrivate(params []ir.Param) bool {
	return list.All(params, func(p ir.Param) bool { return cost.FitsPrivate(p.Type) })
}

// allocates reports whether a statement may need memory, other than for the
// results of a branch or loop.
func (x *extractor) allocates(stm *ir.Stm) bool {
	device := x.deviceCallee(stm)
	return device != nil && device.allocates || effects.MayAllocate(x.b, stm)
}
