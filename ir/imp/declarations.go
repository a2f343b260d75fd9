package imp

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

func byName(lists ...[]Decl) []Decl {
	table := make([]Decl, 1)
	for _, decl := range slices.Concat(lists...) {
		if missing := int(decl.Name) + 1 - len(table); missing > 0 {
			table = append(table, make([]Decl, missing)...)
		}
		table[decl.Name] = decl
	}
	return table
}

// Variables returns the declarations of a kernel, with its statics, indexed by name.
func (k *Kernel) Variables() []Decl {
	statics := make([]Decl, len(k.Statics))
	for i, static := range k.Statics {
		statics[i] = Decl{Name: static.Name, Type: prim.I64}
	}
	return byName(k.Params, statics, k.Locals)
}

// Variables returns the declarations of a function, indexed by name.
func (f *Fun) Variables() []Decl { return byName(f.Params, f.Results, f.Locals) }
