package explain

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
)

const (
	// tilingSaves is the part of a product's time that tiling is taken to save.
	tilingSaves = 0.8
	// shortestSide is that of a product which is worth tiling.
	shortestSide = 32
)

func isProduct(stm *ir.Stm) bool { return tileOf(stm) != nil && tileOf(stm).Rows >= 0 }

// An operand is a read in the innermost of some loops and axes, and those others of them that it depends on.
type operand struct {
	read, innermost *ir.Stm
	along           []ir.Axis
}

// operandsOf returns the reads of arrays from outside that a kernel's loops and reductions walk along.
func (s *site) operandsOf() (found []operand) {
	inside := variance.BoundIn(s.stm)
	table := variance.New(inside.Has, s.clock.Definitions)
	eachWithin(s.stm, nil, func(stm *ir.Stm, around []*ir.Stm) {
		read, isRead := stm.Exp.(*ir.Index)
		if !isRead || !effects.IsLoad(stm) || inside[read.Array] || len(around) == 0 || ir.Is[*ir.SegMap](around[len(around)-1]) {
			return
		}
		innermost, axes := around[len(around)-1], list.FlatMap(around, func(outer *ir.Stm) []ir.Axis { return ir.AxesOf(outer.Exp) })
		sources := table.Sources(ir.Starts(read.Slice)...)
		along := list.Filter(axes, func(axis ir.Axis) bool { return slices.Contains(sources, axis.Index.Name) })
		if len(along) > 1 && along[len(along)-1].Index.Name == axes[len(axes)-1].Index.Name {
			found = append(found, operand{stm, innermost, along})
		}
	})
	return found
}

// ownAxis returns one that o depends on, and other does not.
func (o operand) ownAxis(other operand) (ir.Axis, bool) {
	for _, axis := range o.along {
		if !slices.Contains(ir.Indices(other.along), axis.Index.Atom()) {
			return axis, true
		}
	}
	return ir.Axis{}, false
}

// suspectTiling looks for two operands in one loop, of which one is a row and the other a column.
func (s *site) suspectTiling() {
	if isProduct(s.stm) {
		return
	}
	operands := s.operandsOf()
	for i, left := range operands {
		for _, right := range operands[:i] {
			rows, hasRows := left.ownAxis(right)
			if columns, hasColumns := right.ownAxis(left); hasRows && hasColumns && left.innermost == right.innermost {
				s.suspectProduct(left, rows.Size, columns.Size)
				return
			}
		}
	}
}

func (s *site) suspectProduct(o operand, rows, columns ir.Atom) {
	part := func() float64 { return 1 }
	if o.innermost != s.stm {
		part = s.partOf([]*ir.Stm{o.innermost})
	}
	height, width := s.count(ir.PolyOf(rows)), s.count(ir.PolyOf(columns))
	s.suspect(func() Finding {
		if min(height.most, width.most) < shortestSide {
			return Finding{}
		}
		why, advice := reasons(s.tilingNotes()), "Let each point only reduce its row and column, with `reduce` or a loop over scalars, and move the rest of its work to another `map`."
		if why == "" || len(axesOf(s.stm)) < 2 || tileOf(s.stm) != nil {
			why = " It is not tiled, since its rows and columns are not both points of the kernel." + reasons(s.notesAt(s.stm.Pos, transform.Versions))
			advice = "Write the product as two nested `map`s of its own, without an attribute that keeps either sequential."
		}
		cause := fmt.Sprintf("The kernel %s reads rows and columns again and again, as a matrix product does.%s", s.name(), why)
		return s.finding(s.pos, s.claim(tilingSaves*part()), "a missed tiling", cause, advice)
	})
}

// suspectUntiled looks for a version that runs though only the others are tiled.
func (c *choice) suspectUntiled() {
	if branch := c.stm.Exp.(*ir.If); c.guard.Version == ir.Steps || ir.Any(branch.Then, isProduct) || !ir.Any(branch.Else, isProduct) {
		return
	}
	c.this.suspect(func() Finding {
		return c.finding(c.pos, c.this.all.work*(1-c.ofRest.sum/max(c.ofThis.sum, 1)), "a missed tiling",
			fmt.Sprintf("The %v version runs, and only the flat one has tiled products.", c.guard.Version),
			fmt.Sprintf("Raise the threshold, with `--param %s=%.0f`, or let `futhgo autotune` choose it.", c.param(), c.parallelism.most+1))
	})
}
