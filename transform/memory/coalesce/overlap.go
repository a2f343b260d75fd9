package coalesce

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

// access is a use of the elements of a slice of an array. Making a view, or passing
// an array on through a branch or loop, is none.
type access struct {
	array         ir.Name
	slice         []ir.DimIndex
	reads, writes bool
}

// accesses visits those of a statement, and of all inside it.
func (c *coalescer) accesses(stm *ir.Stm, visit func(access)) {
	var w ir.Walker
	operands := ir.Walker{OnParam: skipParam, OnUse: func(name ir.Name) {
		if c.isArray(ir.Var(name)) {
			visit(access{array: name, reads: true})
		}
	}}
	operands.OnBody = func(body *ir.Body) bool {
		w.StmList(body.Stms)
		operands.AtomList(body.Results)
		return false
	}
	w.OnParam = skipParam
	w.OnStm = func(stm *ir.Stm) bool {
		switch e := stm.Exp.(type) {
		case *ir.If, *ir.For, *ir.While, *ir.OneThread, *ir.OneGroup:
			return true
		case *ir.Identity, *ir.Opaque, *ir.FlatIndex, *ir.Rearrange, *ir.Reshape, *ir.LayoutOf, *ir.Scratch, *ir.Apply:
			return false
		case *ir.Index:
			if effects.IsLoad(stm) {
				visit(access{array: e.Array, slice: e.Slice, reads: true})
			}
			return false
		case *ir.Update:
			operands.Atom(e.Value)
			visit(access{array: stm.Results[0].Name, slice: e.Slice, writes: true})
			return false
		case *ir.Convert, *ir.Bitcast, *ir.Assert, *ir.Tunable, *ir.Trace, *ir.FlatUpdate, *ir.Manifest, *ir.ArrayLit, *ir.ArrayConst,
			*ir.Iota, *ir.Replicate, *ir.Concat, *ir.OpenAcc, *ir.Contribute, *ir.CloseAcc, *ir.Receipt, *ir.Call, *ir.Derivative,
			*ir.CustomAdjoint, *ir.Sweep, *ir.Scatter, *ir.Fold, *ir.SegMap, *ir.SegScatter, *ir.SegReduce, *ir.SegHist, *ir.Threshold,
			*ir.Capacity, *ir.Coalesces, *ir.Limit, *ir.SharedNeed, *ir.Alloc, *ir.Obtainable, *ir.Arena, *ir.Carve, *ir.SegScan:
		}
		operands.Exp(stm.Exp)
		for _, result := range stm.Results {
			if result.Type.IsArray() {
				visit(access{array: result.Name, reads: ir.Is[*ir.SegScan](stm), writes: true})
			}
		}
		return false
	}
	w.Stm(stm)
}

// checkOverlap looks at all that happens from the first write of the source to its
// copy, which may have other operands.
func (c *coalescer) checkOverlap(m *move) reason {
	whole := lmad.Of(m.place, c.b.Lookup(m.source).Type.Shape)
	begun := false
	for _, l := range m.lines[m.first.index:m.last.index] {
		var near []access
		writes := 0
		c.accesses(l.stm, func(a access) {
			if !m.vars.Has(a.array) {
				if c.isNear(m, a.array) {
					near = append(near, a)
				}
			} else if a.writes {
				writes++
			}
		})
		if e, isBranch := l.stm.Exp.(*ir.If); isBranch && m.vars.Vars[0].Stm == l.stm {
			// Its arms will write last of all, by a copy of what they yield.
			begun, near = true, c.near(m, slices.Concat(e.Then.Results, e.Else.Results))
		} else if !begun && writes == 0 {
			continue
		}
		if !c.allMiss(m, near, whole) && (begun || writes != 1 || !c.readsRowsInTime(m, l.stm)) {
			return mayOverlap
		}
		begun = true
	}
	var others []ir.Atom
	switch e := m.stm.Exp.(type) { // partial
	case *ir.SegMap:
		others = m.yields
	case *ir.Concat:
		others = ir.Vars(e.Arrays)
	case *ir.ArrayLit:
		others = e.Rows
	}
	if !c.allMiss(m, c.near(m, others), whole) {
		return mayOverlap
	}
	return ""
}

// isNear reports whether an array that is not moving could be in the way.
func (c *coalescer) isNear(m *move, array ir.Name) bool {
	if block := c.home(array).Block; block != m.place.Block {
		return c.blocks().mayBeOne(block, m.place.Block)
	}
	return !isBeside(m.target, c.within[array])
}

func (c *coalescer) near(m *move, values []ir.Atom) (near []access) {
	for _, value := range values {
		if c.isArray(value) && !m.vars.Has(value.Name) && c.isNear(m, value.Name) {
			near = append(near, access{array: value.Name, reads: true})
		}
	}
	return near
}

func (c *coalescer) nearIn(m *move, stms ...*ir.Stm) (near []access) {
	for _, stm := range stms {
		c.accesses(stm, func(a access) {
			if !m.vars.Has(a.array) && c.isNear(m, a.array) {
				near = append(near, a)
			}
		})
	}
	return near
}

// allMiss reports whether the accesses certainly touch nothing in a region of the
// target's block.
func (c *coalescer) allMiss(m *move, accesses []access, region lmad.LMAD) bool {
	return !slices.ContainsFunc(accesses, func(a access) bool {
		p := c.b.Lookup(a.array)
		return p.Home.Block != m.place.Block || !lmad.Disjoint(
			c.ranges(), region, lmad.Of(p.Home.Slice(a.slice), ir.SliceType(p.Type, a.slice).Shape),
			slices.Concat(m.facts, c.factsOf(a.array, a.slice)))
	})
}

// readsRowsInTime is for the statement that first writes the source, a row at a
// time. It reports whether that touches each row of the target only before the write.
func (c *coalescer) readsRowsInTime(m *move, stm *ir.Stm) bool {
	switch e := stm.Exp.(type) { // partial
	case *ir.SegMap:
		return c.pointsKeepToOwnRows(m, stm, e)
	case *ir.For:
		return c.tripsKeepAhead(m, e)
	}
	return false
}

func (c *coalescer) regionOf(m *move, array ir.Name) lmad.LMAD {
	return lmad.Of(m.places[array], c.b.Lookup(array).Type.Shape)
}

func (c *coalescer) pointsKeepToOwnRows(m *move, stm *ir.Stm, e *ir.SegMap) bool {
	i := slices.IndexFunc(stm.Results, func(p ir.Param) bool { return m.vars.Has(p.Name) })
	if i < 0 {
		return false
	}
	region := c.regionOf(m, stm.Results[i].Name)
	// The other results, and the rows that they are copied from, are touched while
	// this one is written.
	if !c.allMiss(m, c.near(m, slices.Concat(ir.Atoms(stm.Results), e.Body.Results)), region) {
		return false
	}
	inside, one := c.nearIn(m, e.Body.Stms...), ir.PolyConst(1)
	for _, axis := range e.Space {
		own := ir.PolyOf(axis.Index.Atom())
		next := own.Add(one)
		if !c.allMiss(m, inside, region.Rows(ir.Poly{}, own)) || !c.allMiss(m, inside, region.Rows(next, region.Shape[0].Sub(next))) {
			return false
		}
		region = region.Row(own)
	}
	return true
}

func (c *coalescer) tripsKeepAhead(m *move, e *ir.For) bool {
	for at, stm := range e.Body.Stms {
		update, ok := stm.Exp.(*ir.Update)
		if !ok || !m.vars.Has(update.Array) {
			continue
		}
		region, trip := c.regionOf(m, update.Array), ir.PolyOf(e.Index.Atom())
		// The rows must be the same ones in every trip.
		isState := ir.Binds(e.State, update.Array)
		return isState && len(update.Slice) > 0 && update.Slice[0] == ir.At(e.Index.Atom()) &&
			c.allMiss(m, c.nearIn(m, e.Body.Stms[:at]...), region.Rows(ir.Poly{}, trip)) &&
			c.allMiss(m, c.nearIn(m, e.Body.Stms[at:]...), region.Rows(ir.Poly{}, trip.Add(ir.PolyConst(1))))
	}
	return false
}
