package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Work is a kernel, a copy, a fill or a loop of the host that has run, or the waits of a loop.
type Work struct {
	Cost
	Launches int64
	// Version is empty outside any, and Kernel for what is no kernel of the program's own.
	Version, Kernel string
	What            string
}

func (s *survey) work() []Work {
	ran := list.Filter(s.sites, func(at *site) bool { return at.role != encloses && s.timeOf(at.all) > 0 })
	all := list.Map(ran, func(at *site) Work {
		return Work{at.costOf(s.timeOf(at.all)), at.all.launches, at.version, at.name(), at.sayWork()}
	})
	for _, loop := range list.Filter(s.sites, func(at *site) bool { return at.own.waits > 0 }) {
		all = append(all, Work{Cost: loop.costOf(s.overhead(tally{waits: loop.own.waits})), Version: loop.version, What: sayMany(loop.own.waits, "wait") + " for the device"})
	}
	return dearestFirst(all, func(w Work) Cost { return w.Cost })
}

func (s *site) sayWork() string {
	var shape strings.Builder
	for _, size := range s.shape {
		fmt.Fprintf(&shape, "[%.0f]", size.most)
	}
	switch {
	case s.role == computes:
		return "a sequential loop on the host"
	case ir.IsKernel(s.stm.Exp) && tileOf(s.stm) != nil:
		return sayKernel(s.stm, shape.String()) + ", tiled"
	case ir.IsKernel(s.stm.Exp):
		return sayKernel(s.stm, shape.String())
	}
	return cmp.Or(s.copyKind(s.stm), "fill") + " of " + shape.String() + s.stm.Results[0].Type.Elem.String()
}

func tileOf(stm *ir.Stm) *ir.Tile {
	if kernel, isMap := stm.Exp.(*ir.SegMap); isMap {
		return kernel.Tile
	}
	return nil
}
