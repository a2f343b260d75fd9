package alias

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Consumed returns the free arrays that a statement or a body consumes, directly
// or through aliases that it makes of them, in order of first use. It looks
// callees up in funs. Aliases made outside the node are not followed.
func Consumed(node ir.Node, funs map[string]*ir.Fun) []ir.Name {
	var pending []ir.Name
	sources := map[ir.Name][]ir.Name{}
	observer{
		funs:    funs,
		alias:   func(array, of ir.Name) { sources[array] = append(sources[array], of) },
		consume: func(array ir.Name) { pending = append(pending, array) },
	}.observe(node)
	if len(pending) == 0 {
		return nil
	}
	consumed := map[ir.Name]bool{}
	for len(pending) > 0 {
		array := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !consumed[array] {
			consumed[array] = true
			pending = append(pending, sources[array]...)
		}
	}
	return slices.DeleteFunc(ir.Free(node), func(name ir.Name) bool { return !consumed[name] })
}
