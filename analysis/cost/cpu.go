package cost

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// LaunchCycles is what a launch takes besides its work.
const LaunchCycles = 12000

// Cycles for each point, as measured with PoCL on 16 lanes.
const (
	vectorLanes = 8
	rowsOfTile  = 4
	// inLanes is for an instruction on 32 bits, or the access of neighbouring elements.
	inLanes = 0.06
	// inTiles is for any instruction or read in the loops of a tiled product, which keeps both in registers.
	inTiles, inTilesInPlace = 0.035, 0.15
	// forAllLanes is for an instruction or read that is the same in all lanes.
	forAllLanes = 0.02
	// gathered is for the access of an element that is far from those of the other lanes.
	gathered = 0.6
	// alone is for an instruction of scalar code.
	alone = 0.4
	// tripCycles is the least that a trip takes of a loop whose trips wait for each other.
	tripCycles = 0.15
	// rowCycles is for starting on a row of a step, and for folding its lanes.
	rowCycles = 8
	// callInstructions is a guess.
	callInstructions = 50
)

// A Clock estimates how long the host code of a function takes, at the mem stage, on a CPU that
// runs the threads of a kernel in vector lanes. It is only good enough to tell a slow version of
// a nest from a quick one.
type Clock struct {
	uses.Definitions
	Guards
	arrays map[ir.Name]ir.Param
	// free are the statements of kernels that are taken to cost nothing.
	free []*ir.Stm
}

// NewClock studies a function.
func NewClock(fun *ir.Fun, globals map[ir.Name]ir.Param) *Clock {
	c := &Clock{Definitions: uses.Definitions{}, Guards: GuardsIn(fun), arrays: maps.Clone(globals)}
	w := ir.Walker{
		OnStm: func(stm *ir.Stm) bool { c.Definitions.Add(stm); return true },
		OnParam: func(p ir.Param) bool {
			if p.Home != nil {
				c.arrays[p.Name] = p
			}
			return false
		},
	}
	w.Fun(fun)
	return c
}

// Without returns a clock by which some statements of a kernel take no time.
func (c *Clock) Without(stms ...*ir.Stm) *Clock {
	return &Clock{c.Definitions, c.Guards, c.arrays, stms}
}

// Host estimates host code.
func (c *Clock) Host(body *ir.Body) (t Time) {
	for _, stm := range body.Stms {
		switch e := stm.Exp.(type) { // partial
		case *ir.If:
			t.add(c.branch(e))
		case *ir.For, *ir.While:
			_, _, trip := ir.LoopOf(e)
			t.add(repeated(TripsOf(e), c.Host(trip)))
		case *ir.Alloc:
			for _, part := range e.Count.Terms {
				t.add(term(Stored, append(slices.Clone(part.Factors), ir.Int(part.Coeff*int64(stm.Results[0].Type.Elem.Size())))))
			}
		default:
			if ir.IsKernel(e) || c.Written(stm) != nil {
				t.add(Time{Cycles: LaunchCycles})
				t.add(c.Work(stm))
			}
		}
	}
	return t
}

func (c *Clock) branch(e *ir.If) Time {
	t := c.Host(e.Else)
	switch guard := c.Guards[e.Cond.Name].(type) { // partial
	case nil:
		t.add(c.Host(e.Then))
	case *ir.Apply:
		return Min(c.Host(e.Then), t)
	case *ir.Threshold:
		if guard.Version != ir.Steps {
			return Min(c.Host(e.Then), t)
		}
	}
	return t
}

// TripsOf returns what multiplies to the trips of a loop, or to a guess at them.
func TripsOf(loop ir.Exp) []ir.Atom {
	if axes := ir.AxesOf(loop); axes != nil {
		return ir.Sizes(axes)
	}
	return []ir.Atom{ir.Int(UnknownTrips)}
}

// Written returns the shape of the array that a statement fills or copies. It is nil if there
// is none, or if that is in its place already.
func (c *Clock) Written(stm *ir.Stm) []ir.Atom {
	isAt := func(array ir.Name, to *ir.Place) bool {
		return c.arrays[array].Home != nil && c.arrays[array].Home.Same(to)
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Update:
		if shape := ir.SliceType(stm.Results[0].Type, e.Slice).Shape; len(shape) > 0 && !isAt(e.Value.Name, stm.Results[0].Home.Slice(e.Slice)) {
			return shape
		}
		return nil
	case *ir.Manifest:
		if isAt(e.Array, stm.Results[0].Home) {
			return nil
		}
	case *ir.Concat:
		if !slices.ContainsFunc(e.Arrays, func(part ir.Name) bool { return c.arrays[part].Home.Block != stm.Results[0].Home.Block }) {
			return nil
		}
	}
	if does := effects.Of(stm); does.Has(effects.Allocates) && does.Has(effects.Writes) {
		return stm.Results[0].Type.Shape
	}
	return nil
}

// InPlace reports whether a kernel writes a result to a block from which it reads.
func InPlace(kernel *ir.Stm, lookup func(ir.Name) *ir.Place) bool {
	return slices.ContainsFunc(ir.Free(kernel.Exp), func(name ir.Name) bool {
		home := lookup(name)
		return home != nil && slices.ContainsFunc(kernel.Results, func(r ir.Param) bool { return r.Home.Block == home.Block })
	})
}

// Work estimates a kernel, or a copy or fill of the host, without its launch and the traffic to memory.
func (c *Clock) Work(stm *ir.Stm) Time {
	e, space := stm.Exp, ir.SpaceOf(stm.Exp)
	if !ir.IsKernel(e) {
		return term(Shared, c.Written(stm), Time{Cycles: gathered / 2})
	}
	inside := variance.BoundIn(e)
	code := lanes{Clock: c, inside: inside, table: variance.New(inside.Has, c.Definitions)}
	code.table.IgnoresEdges = true
	if m, ok := e.(*ir.SegMap); ok && m.Tile != nil && m.Tile.Rows >= 0 {
		code.inTiles = inTiles
		if InPlace(stm, func(array ir.Name) *ir.Place { return c.arrays[array].Home }) {
			code.inTiles = inTilesInPlace
		}
	}
	if len(space) == 0 || ir.IsGroupKernel(e) {
		return term(Shared, ir.Sizes(space), code.within(e))
	}
	return code.step(e, Shared)
}

// lanes estimates the code of a kernel.
type lanes struct {
	*Clock
	inside variance.Inside
	table  *variance.Table
	// axes are those along which the lanes may differ. There are none in scalar code, and several
	// if the lanes may be in different rows.
	axes []ir.Axis
	// inTiles is set in a kernel with tiles of several rows, and isTiled in its loops.
	inTiles float64
	isTiled bool
}

// step estimates a kernel of threads, or a step of a workgroup.
func (l lanes) step(e ir.Exp, kind TermKind) Time {
	p := ir.ParallelOf(e)
	last := len(p.Space) - 1
	along := func(axes []ir.Axis, rows ...ir.Axis) Time {
		l.axes = axes
		t := term(kind, ir.Sizes(p.Space), l.within(e))
		if sizes := t.Terms[0].Sizes; len(axes) == 1 {
			at := slices.Index(sizes, axes[0].Size)
			sizes[at], sizes[last], t.Terms[0].Lanes = sizes[last], sizes[at], vectorLanes
		}
		t.add(term(kind, ir.Sizes(rows), Time{Cycles: rowCycles}))
		return t
	}
	switch e.(type) { // partial
	case *ir.SegMap:
		if p.Workers != nil && kind == Shared {
			return along(p.Space)
		}
	case *ir.SegReduce:
		if last > 0 && !p.Space[last-1].Size.Is(1) {
			return Min(along(p.Space[last:], p.Space[:last]...), along(p.Space[last-1:last], p.Space[:last-1]...))
		}
	case *ir.SegScan, *ir.SegHist:
		return along(nil, p.Space[:last]...)
	}
	return along(p.Space[last:], p.Space[:last]...)
}

func (l lanes) within(n ir.Node) (t Time) {
	ir.EachOutermost(n, func(stm *ir.Stm) { t.add(l.statement(stm)) })
	return t
}

func (l lanes) statement(stm *ir.Stm) Time {
	if slices.Contains(l.free, stm) {
		return Time{}
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		return l.within(e)
	case *ir.For, *ir.While, *ir.Fold:
		l.isTiled = l.inTiles > 0
		trip := l.within(e)
		if !l.isTiled {
			trip.Cycles += tripCycles
		}
		return repeated(TripsOf(e), trip)
	case *ir.Apply:
		if e.Op == prim.Mad || e.Op == prim.Fma {
			return Time{Cycles: l.instruction(stm)}
		}
	case *ir.Call:
		return Time{Cycles: callInstructions * l.instruction(stm)}
	case *ir.Index:
		if stm.Results[0].Type.IsScalar() {
			return Time{Cycles: l.access(l.arrays[e.Array].Home.Slice(e.Slice))}
		}
	case *ir.Update:
		if shape := l.Written(stm); shape != nil || l.arrays[e.Value.Name].Home == nil {
			return repeated(shape, Time{Cycles: l.access(stm.Results[0].Home.Slice(e.Slice))})
		}
	}
	if ir.SpaceOf(stm.Exp) != nil {
		return l.step(stm.Exp, Repeated)
	} else if shape := l.Written(stm); shape != nil {
		return repeated(shape, Time{Cycles: inLanes + l.access(stm.Results[0].Home)})
	}
	return Time{Cycles: float64(Instructions(stm)) * l.instruction(stm)}
}

func (l lanes) instruction(stm *ir.Stm) float64 {
	result := stm.Results[0]
	switch {
	case l.axes == nil:
		return alone
	case l.isTiled:
		return l.inTiles
	case ir.Is[*ir.Apply](stm) && !result.Type.Elem.IsFloat() && !slices.ContainsFunc(l.axes, func(a ir.Axis) bool { return l.table.Varies(result.Atom(), a.Index.Name) }):
		return forAllLanes
	}
	return inLanes * float64(max(result.Type.Elem.Size()/4, 1))
}

// access estimates the read or write of an element.
func (l lanes) access(at *ir.Place) float64 {
	switch {
	case l.axes == nil:
		return alone
	case l.isTiled:
		l.isTiled = false
		return max(l.inTiles, l.access(at)/rowsOfTile)
	case l.inside[at.Block] && len(l.axes) > 1:
		return inLanes
	}
	cycles := forAllLanes
	for _, axis := range l.axes {
		switch stride, known := l.table.StrideOfPoly(at.Offset, axis.Index.Name); {
		case known && stride == 0:
		case known && IsShortStride(stride) && len(l.axes) == 1:
			cycles = inLanes * float64(max(stride, -stride))
		default:
			return gathered
		}
	}
	return cycles
}
