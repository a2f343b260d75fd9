package variance

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Inside is the set of names that a kernel binds.
type Inside map[ir.Name]bool

// BoundIn returns the names that a node binds.
func BoundIn(n ir.Node) Inside {
	names := make([]ir.Name, 0, 256) // growing a list costs less than growing a map
	ir.EachParam(n, func(p ir.Param) { names = append(names, p.Name) })
	inside := make(Inside, len(names))
	for _, name := range names {
		inside[name] = true
	}
	return inside
}

// Has reports whether the kernel binds a name.
func (in Inside) Has(name ir.Name) bool { return in[name] }

// Varies reports whether a size of t is known only inside the kernel.
func (in Inside) Varies(t ir.Type) bool {
	return slices.ContainsFunc(t.Shape, func(size ir.Atom) bool { return in[size.Name] })
}
