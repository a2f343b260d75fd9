package alias

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Consumed returns the free arrays that a statement or a body consumes, directly
// or through aliases that it makes of them, in order of first use. It looks
// callees up in funs. Aliases made outside the node are not followed.
func Consumed(node ir.Node, funs map[string]*ir.Fun) []ir.Name {
	consumed := FlowIn(node, funs).Consumed()
	if len(consumed) == 0 {
		return nil
	}
	return slices.DeleteFunc(ir.Free(node), func(name ir.Name) bool { return !consumed[name] })
}

// Flow knows which arrays each array of a node may take its memory from. Unlike [Classes] it
// has a direction: updating a table does not consume a row that was taken from it.
type Flow struct {
	sources  map[ir.Name][]ir.Name
	consumed []ir.Name
}

// FlowIn analyses a node. It looks callees up in funs.
func FlowIn(node ir.Node, funs map[string]*ir.Fun) Flow {
	f := Flow{sources: map[ir.Name][]ir.Name{}}
	observer{
		funs:    funs,
		alias:   func(array, of ir.Name) { f.sources[array] = append(f.sources[array], of) },
		consume: func(array ir.Name) { f.consumed = append(f.consumed, array) },
	}.observe(node)
	return f
}

// Consumed returns the arrays that are consumed, themselves or through an alias made of them.
func (f Flow) Consumed() map[ir.Name]bool { return f.Behind(f.consumed) }

// Behind returns some arrays, and all that they may take their memory from.
func (f Flow) Behind(arrays []ir.Name) map[ir.Name]bool {
	if len(arrays) == 0 {
		return nil
	}
	behind, pending := map[ir.Name]bool{}, slices.Clone(arrays)
	for len(pending) > 0 {
		array := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !behind[array] {
			behind[array] = true
			pending = append(pending, f.sources[array]...)
		}
	}
	return behind
}
