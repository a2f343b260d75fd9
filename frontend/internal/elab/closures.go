package elab

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/ir"
)

// A call that returns a function has no instance. In
//
//	def f2 g = f1 g >-> f1 g    -- and so on, forty deep
//
// it would build twice as many closures at each level. So the result of such a call serves
// for every equal call, as long as what it has computed is in scope.

// closureKey describes a call by all that is static about it, and by its atoms.
func (f *function) closureKey(c *closure) string {
	var packer *copier
	packer = f.newCopier(func(a ir.Atom) ir.Atom {
		packer.note('n', int(a.Name))
		packer.note('b', int(a.Const.Bits))
		return a
	})
	packer.closure(c)
	packer.noteFlag(f.unsafe)
	return string(packer.key)
}

// sharingClosures evaluates a call in place, unless an equal one has been.
func (f *function) sharingClosures(c *closure) value {
	key := f.closureKey(c)
	for s := f.scope; s != nil; s = s.parent {
		if v := s.closures[key]; v != nil {
			return v
		}
	}
	before, holder := f.mark(), f.scope
	f.repeated = true
	v := f.inPlace(c)
	for f.mark() == before && holder.parent != nil {
		holder = holder.parent
	}
	put(&holder.closures, key, v)
	return v
}

// countRepeated stops a chain whose calls all differ, so that nothing can be shared.
func (f *function) countRepeated() {
	if f.repeats++; f.repeats > limits.Repeated {
		if f.stream != nil {
			panic(writeOutOfReach{}) // the functions that take a list of writes can stay calls
		}
		panic(diag.Errorf(f.blamed(), "functions that return functions expand to more than %d operations here", limits.Repeated).
			Hintf("give such a function all its parameters, so that it can stay a call"))
	}
}
