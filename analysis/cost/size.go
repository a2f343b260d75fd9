package cost

import (
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Instructions is about what one run of a statement takes, apart from its bodies, its callee
// and the elements of the arrays that it makes.
func Instructions(stm *ir.Stm) int {
	if e, ok := stm.Exp.(*ir.Apply); ok {
		return int(e.Op.Cost())
	}
	switch does := effects.Of(stm); {
	case does.Has(effects.Reads | effects.Consumes):
		return 2
	case does.Has(effects.Computes | effects.Asserts):
		return 1
	default:
		return 0
	}
}

// IsCheap reports whether a statement has only the effects allowed, and is itself better
// done again than kept in memory.
func IsCheap(stm *ir.Stm, allowed effects.Set) bool {
	return effects.Of(stm).Only(allowed) && Instructions(stm) < int(prim.Slow)
}

const (
	// maxTrivial bounds the instructions of an element that may be computed many times.
	maxTrivial = 6
	// instructionsPerByte is about what a device can do while it moves one.
	instructionsPerByte = 3
)

// IsAsCheapAsReading reports whether an element's code is hardly dearer than a read of so many bytes.
func IsAsCheapAsReading(code *ir.Body, bytes int64) bool {
	takes := Of(code)
	return AtMost(takes.Work, maxTrivial) && AtMost(takes.Loaded, bytes)
}

// IsWorthSaving reports whether running code again pays, if that saves moving so many bytes.
func IsWorthSaving(code *ir.Body, bytes int64) bool {
	return bytes > 0 && AtMost(Of(code).Work, instructionsPerByte*bytes)
}

// Size measures code as it is written, at any depth.
type Size struct {
	// Constructs are the statements that spawn parallel work.
	Statements, Constructs int
	// Dearest is the highest class of an operator, or zero.
	Dearest prim.Cost
	Effects effects.Set
}

// SizeOf measures a node.
func SizeOf(n ir.Node) (size Size) {
	ir.Each(n, func(stm *ir.Stm) {
		does := effects.Of(stm)
		size.Statements++
		size.Effects |= does
		if e, ok := stm.Exp.(*ir.Apply); ok {
			size.Dearest = max(size.Dearest, e.Op.Cost())
		} else if does.Has(effects.Spawns) {
			size.Constructs++
		}
	})
	return size
}
