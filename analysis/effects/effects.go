package effects

import (
	"fmt"

	"github.com/futhgo/futhgo/ir"
)

// Set is a set of effects.
type Set uint32

// The effects.
const (
	Computes    Set = 1 << iota // a scalar, by arithmetic that is safe anywhere
	Queries                     // the device, or which version to take
	Views                       // yields its operand or a part of it, and touches no element
	Hides                       // its operand from the optimiser
	Regroups                    // dimensions, which for some layouts takes a copy
	Reads                       // elements of arrays
	Writes                      // the elements of its array results
	Consumes                    // an operand, whose memory its result takes over
	Allocates                   // a fresh array, in sequential code
	Reserves                    // a memory block
	Plans                       // asks about layouts and room, at the mem stage
	Asserts                     // may end the program with a message
	Branches                    // runs one of two bodies
	Loops                       // runs a body many times in turn
	Folds                       // loops in a way that a kernel may share between its threads
	Calls                       // a function, which may do anything
	Spawns                      // parallel work
	Traces                      // prints
	Accumulates                 // takes part in an accumulator, so it must run just where it stands
	// Unchecked statements are valid only where the program runs them. Elsewhere an index
	// may be out of range, an array too large, or a loop endless.
	Unchecked
	// Arrays is that of any statement with a result that is an array or a block.
	Arrays
)

// Common sets.
const (
	// Scalar code is arithmetic and branches, and is safe on any values.
	Scalar = Computes | Views | Branches
	// Loads are reads of single elements.
	Loads = Reads | Unchecked
	// Straight code is scalar code with loads and assertions. It needs no memory, and ends.
	Straight = Scalar | Loads | Asserts
	// Slices are the views of arrays that never take a copy.
	Slices = Views | Unchecked | Arrays
	// MayFail has all that must not happen where the program would not do it.
	MayFail = Asserts | Unchecked
)

// Has reports whether s has any of some effects.
func (s Set) Has(some Set) bool { return s&some != 0 }

// Only reports whether s has no other effects than those allowed.
func (s Set) Only(allowed Set) bool { return s&^allowed == 0 }

// Of returns the effects of a statement, without those of the statements in its bodies.
func Of(stm *ir.Stm) Set {
	own := ofExp(stm.Exp)
	for i := range stm.Results {
		if !stm.Results[i].Type.IsScalar() {
			if ir.Is[*ir.Index](stm) {
				return Slices
			}
			return own | Arrays
		}
	}
	return own
}

func ofExp(exp ir.Exp) Set {
	switch exp.(type) {
	case *ir.Apply, *ir.Convert, *ir.Bitcast, *ir.Tunable:
		return Computes
	case *ir.Index:
		return Loads
	case *ir.Assert:
		return Asserts
	case *ir.Identity, *ir.Rearrange:
		return Views
	case *ir.Opaque:
		return Views | Hides
	case *ir.Trace:
		return Views | Traces
	case *ir.FlatIndex:
		return Views | Unchecked
	case *ir.Reshape:
		return Views | Regroups | Unchecked
	case *ir.Update, *ir.FlatUpdate:
		return Consumes | Writes | Unchecked
	case *ir.Manifest, *ir.ArrayLit, *ir.ArrayConst, *ir.Concat:
		return Allocates | Writes
	case *ir.Iota, *ir.Replicate:
		return Allocates | Writes | Unchecked
	case *ir.Scratch:
		return Allocates | Unchecked
	case *ir.If:
		return Branches
	case *ir.For, *ir.While:
		return Loops | Unchecked
	case *ir.Fold:
		return Loops | Folds | Unchecked
	case *ir.Call:
		return Calls | Writes | Unchecked
	case *ir.Sweep, *ir.SegMap, *ir.SegReduce, *ir.SegScan, *ir.Derivative, *ir.CustomAdjoint:
		return Spawns | Writes | Unchecked
	case *ir.Scatter, *ir.SegScatter, *ir.SegHist, *ir.OneThread, *ir.OneGroup:
		return Spawns | Consumes | Writes | Unchecked
	case *ir.OpenAcc, *ir.CloseAcc:
		return Accumulates | Consumes | Unchecked
	case *ir.Contribute:
		return Accumulates | Writes | Unchecked
	case *ir.Receipt:
		return Accumulates | Unchecked
	case *ir.Threshold, *ir.Capacity, *ir.Coalesces, *ir.Limit, *ir.SharedNeed:
		return Queries
	case *ir.Alloc, *ir.Carve:
		return Reserves | Unchecked
	case *ir.Obtainable, *ir.LayoutOf, *ir.Arena:
		return Plans | Unchecked
	}
	panic(fmt.Sprintf("the effects of a %T are not declared", exp))
}

// Any reports whether a statement anywhere in n has any of some effects.
func Any(n ir.Node, some Set) bool {
	return ir.Any(n, func(stm *ir.Stm) bool { return Of(stm).Has(some) })
}

// Only reports whether the statements in n have no other effects than those allowed.
func Only(n ir.Node, allowed Set) bool { return !Any(n, ^allowed) }
