package uses

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Last returns the position of the last statement of a body to use each name that is
// in scope there. The body's results come after them all.
func Last(body *ir.Body) map[ir.Name]int {
	return LastGiven(body, func(stm *ir.Stm) []ir.Name { return ir.Free(stm) })
}

// LastGiven is Last for a caller that keeps the free names of statements.
func LastGiven(body *ir.Body, free func(*ir.Stm) []ir.Name) map[ir.Name]int {
	last := map[ir.Name]int{}
	for at, stm := range body.Stms {
		list.Assign(last, free(stm), at)
	}
	list.Assign(last, ir.NamesOf(body.Results), len(body.Stms))
	return last
}

// Positions are numbers of statements, in ascending order.
type Positions []int

// FirstAfter returns the first that is beyond at, or else the largest int.
func (p Positions) FirstAfter(at int) int {
	if i, _ := slices.BinarySearch(p, at+1); i < len(p) {
		return p[i]
	}
	return math.MaxInt
}

// Overwrites has the positions at which each class of arrays is consumed. Code that
// reads an array can sink only to before the next of them.
type Overwrites struct {
	classes *alias.Classes
	funs    map[string]*ir.Fun
	of      map[ir.Name]Positions
}

// NewOverwrites is for a caller with its own numbering. It looks callees up in funs.
func NewOverwrites(classes *alias.Classes, funs map[string]*ir.Fun) Overwrites {
	return Overwrites{classes, funs, map[ir.Name]Positions{}}
}

// OverwritesIn numbers the statements of a body, and counts those inside one as part of it.
func OverwritesIn(body *ir.Body, classes *alias.Classes, funs map[string]*ir.Fun) Overwrites {
	o := NewOverwrites(classes, funs)
	for at, stm := range body.Stms {
		ir.Each(stm, func(inner *ir.Stm) { o.Add(inner, at) })
	}
	return o
}

// Add records what a statement itself consumes. Positions must not descend.
func (o Overwrites) Add(stm *ir.Stm, at int) {
	for _, array := range ir.AliasingOf(stm.Exp, o.funs).Consumed {
		class := o.classes.Class(array)
		o.of[class] = append(o.of[class], at)
	}
}

// FirstAfter returns the first position beyond at that may overwrite any of the names.
func (o Overwrites) FirstAfter(at int, names ...ir.Name) int {
	first := math.MaxInt
	for _, name := range names {
		first = min(first, o.of[o.classes.Class(name)].FirstAfter(at))
	}
	return first
}
