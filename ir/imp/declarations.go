package imp

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// byName returns pointers into the lists, and to an empty declaration for a name that none has.
func byName(lists ...[]Decl) []*Decl {
	var last Name
	for _, list := range lists {
		for i := range list {
			last = max(last, list[i].Name)
		}
	}
	table := slices.Repeat([]*Decl{{}}, int(last)+1)
	for _, list := range lists {
		for i := range list {
			table[list[i].Name] = &list[i]
		}
	}
	return table
}

// Variables returns the declarations of a kernel, with its statics, indexed by name. They are not to be changed.
func (k *Kernel) Variables() []*Decl {
	statics := make([]Decl, len(k.Statics))
	for i, static := range k.Statics {
		statics[i] = Decl{Name: static.Name, Type: prim.I64}
	}
	return byName(k.Params, statics, k.Locals)
}

// Variables returns the declarations of a function, indexed by name.
func (f *Fun) Variables() []*Decl { return byName(f.Params, f.Results, f.Locals) }
