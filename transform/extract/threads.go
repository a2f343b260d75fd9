package extract

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
)

func (p *program) needsHost(stm *ir.Stm) bool {
	switch e := stm.Exp.(type) {
	case *ir.Call:
		return p.onDevice[e.Fun] == nil
	case *ir.Tunable, *ir.Threshold, *ir.Receipt:
		return true
	default:
		return false
	}
}

// obstacleToThreads says why a kernel's threads cannot run its code, if they
// cannot: all that they allocate must have its size before the launch.
func (x *extractor) obstacleToThreads(kernel ir.Node) (obstacle string) {
	inside := variance.BoundIn(kernel)
	varies := func(p ir.Param) bool { return inside.Varies(p.Type) }
	allocates := func(stm *ir.Stm) bool {
		return x.allocates(stm) || ir.IsControl(stm.Exp) &&
			slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.IsArray() && !varies(p) })
	}
	ir.Any(kernel, func(stm *ir.Stm) bool {
		switch _, state, body := ir.LoopOf(stm.Exp); {
		case slices.ContainsFunc(state, varies) && ir.Any(body, allocates):
			// Such state is passed on in place, so the next iteration would overwrite it.
			obstacle = fmt.Sprintf("the loop at %v makes arrays while its state changes size", stm.Pos)
		case x.needsHost(stm):
			obstacle = fmt.Sprintf("only the host can make the call or read the tuning parameter at %v", stm.Pos)
		case inside.Varies(ir.Type{Shape: x.sizeArgs(stm)}):
			obstacle = fmt.Sprintf("the memory for the call at %v is known only inside the kernel", stm.Pos)
		case effects.MayAllocate(x.b, stm) && varies(stm.Results[0]):
			obstacle = fmt.Sprintf("the size of %s at %v is known only inside the kernel", spoken(stm.Results[0], "an array"), stm.Pos)
		}
		return obstacle != ""
	})
	return obstacle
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
	return !slices.ContainsFunc(params, func(p ir.Param) bool { return !cost.FitsPrivate(p.Type) })
}

// allocates reports whether a statement may need memory, other than for the
// results of a branch or loop.
func (x *extractor) allocates(stm *ir.Stm) bool {
	device := x.deviceCallee(stm)
	return device != nil && device.allocates || effects.MayAllocate(x.b, stm)
}

// sequentialLimit is the largest constant amount of inner parallelism that is
// not worth a thread for each element.
const sequentialLimit = 16

func isSmall(shape ...ir.Atom) bool {
	n, constant := cost.Elements(shape)
	return constant && n <= sequentialLimit
}

// isParallel reports whether a statement itself has parallelism to offer a nest.
func isParallel(b *ir.Builder, stm *ir.Stm) bool {
	if stm.HasAttr("sequential") || stm.HasAttr("sequential_outer") {
		return false
	}
	switch e := stm.Exp.(type) {
	case *ir.Sweep:
		return !isSmall(e.Axis.Size) || slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return !isSmall(p.Type.Shape...) })
	case *ir.Scatter:
		return !isSmall(e.Axis.Size)
	case *ir.Manifest, *ir.Iota, *ir.Replicate, *ir.Concat:
		return !isSmall(stm.Results[0].Type.Shape...)
	case *ir.ArrayLit:
		return !isSmall(stm.Results[0].Type.Row().Shape...)
	case *ir.Update:
		return !isSmall(b.TypeOf(e.Value).Shape...)
	case *ir.FlatUpdate:
		return !isSmall(b.Lookup(e.Value).Type.Shape...)
	default:
		return false
	}
}

// holdsParallelism reports whether any statement in n does.
func holdsParallelism(b *ir.Builder, n ir.Node) (found bool) {
	w := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		found = found || isParallel(b, stm)
		return !found && !stm.HasAttr("sequential")
	}}
	w.Node(n)
	return found
}
