package explain

import (
	"fmt"
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/transform"
)

const (
	// manyLaunches is how many a loop or a recursion must make to be a finding.
	manyLaunches = 32
	// cpuLanes and gpuLanes are how many threads keep one core busy.
	cpuLanes, gpuLanes = 8, 256
	// orderCosts is the part of a reduction's time that is put down to keeping its order.
	orderCosts = 0.5

	parallelise = "If the trips do not depend on each other, write a `map`; if they only accumulate, a `reduce`, `scan` or `hist`."
)

func (s *site) suspectLaunches() {
	s.suspect(func() Finding {
		if s.own.launches+s.own.waits < manyLaunches {
			return Finding{}
		}
		asks := sayLaunches(s.own.launches, s.own.waits)
		if s.body == nil {
			return s.finding(s.pos, s.overhead(s.own), "a launch in each call", fmt.Sprintf("The host makes this recursive call %s times, with %s.", sayCount(float64(s.runs)), asks),
				"Make the calls of one level under a `map`, which launches once for all of them, or stop the recursion at larger pieces.")
		}
		cause := fmt.Sprintf("The host runs this loop, whose %s trips make %s.", sayCount(float64(s.body.runs)), asks)
		return s.finding(s.pos, s.overhead(s.own), "a launch in each iteration", cause+reasons(s.notesAt(s.stm.Pos, transform.Versions)),
			parallelise+" Otherwise give each trip more work, as by a `map` over a batch of inputs.")
	})
}

func (s *site) suspectHostLoop() {
	s.suspect(func() Finding {
		return s.finding(s.pos, s.claim(1), "a sequential loop", "The host interprets this loop, one trip after another.", parallelise)
	})
}

// suspectFewThreads looks for a kernel that loops, and leaves most of the device idle.
func (s *site) suspectFewThreads() {
	var loop *ir.Stm
	ir.Any(s.stm, func(stm *ir.Stm) bool {
		if isLoop(stm) {
			loop = stm
		}
		return loop != nil
	})
	if loop == nil {
		return
	}
	points := s.count(ir.Product(axesOf(s.stm)...))
	s.suspect(func() Finding {
		enough, unit := float64(max(s.device.Capacity/imp.ThreadsPerCore, 1)), "workgroup"
		switch {
		case ir.HasGroupBody(s.stm.Exp) && ir.Any(s.stm.Exp, func(stm *ir.Stm) bool { return len(axesOf(stm)) > 0 }):
		case s.device.CPU:
			enough, unit = enough*cpuLanes, "thread"
		default:
			enough, unit = enough*gpuLanes, "thread"
		}
		cause := fmt.Sprintf("The kernel %s runs this loop in %s, where the device has room for %s.", s.name(), sayMany(int64(points.most), unit), sayCount(enough))
		advice := parallelise
		if s.stm.HasAttr("sequential") || len(s.notesAt(s.stm.Pos, transform.Versions)) > 0 {
			advice += " Remove any attribute that keeps it sequential."
		}
		return s.finding(loop.Pos, s.claim(1-points.most/enough), "a sequential loop", cause+reasons(s.notesAt(s.stm.Pos, transform.Versions)), advice)
	})
}

func (s *site) suspectOrdered() {
	if kernel, ok := s.stm.Exp.(*ir.SegReduce); ok && slices.ContainsFunc(kernel.Ops, func(op *ir.Operator) bool { return !op.Commutative }) {
		s.suspect(func() Finding {
			return s.finding(s.pos, s.claim(orderCosts), "a reduction in order",
				fmt.Sprintf("The operator of the kernel %s is not known to be commutative, so its operands are kept in order.", s.name()),
				"If it is commutative, say so with `reduce_comm`.")
		})
	}
}

func (c *choice) suspectMisfit() {
	c.rest.suspect(func() Finding {
		if c.fits() || !c.isWideEnough() {
			return Finding{}
		}
		shorter := c.need.most / c.room.most
		return c.finding(c.pos, c.timeOf(c.rest.all)*(1-c.ofThis.sum/max(c.ofRest.sum, 1)), "a version that did not fit",
			fmt.Sprintf("The intra-group version would keep each point's arrays in one workgroup, but %s. The flat version runs instead, through device memory.", c.sayMisfit()),
			fmt.Sprintf("Make the arrays of a point %.1f times smaller: shorter rows, narrower elements, or fewer arrays at a time.", math.Ceil(10*shorter)/10))
	})
}
