package elab

import (
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
)

// value is the result of evaluating an expression.
//
//sumtype:decl
type value interface{ isValue() }

// leaf is a scalar or an array of scalars.
type leaf ir.Atom

// tuple is a record's fields, or a sum's tag and slots, or an array of either.
type tuple []value

// variant is a sum that may hold functions. No branch, loop or array can yield
// one, so its constructor is always known.
type variant struct {
	index   int
	payload tuple
}

// closure is a function with the arguments that it has had so far. Exactly one
// of code, builtin and hole is set.
type closure struct {
	code    *code
	builtin *builtin
	hole    *shape

	env   *frame // where code was defined; nil at the top level
	types []*shape
	sizes []*size // nil for a size that the arguments will show
	args  []value

	certs  []ir.Atom // of the assertions that the function passed through
	unsafe bool
	// large is set once evaluating the closure in place has proved expensive.
	// Its partial applications share it.
	large *bool
}

func (leaf) isValue()     {}
func (tuple) isValue()    {}
func (*variant) isValue() {}
func (*closure) isValue() {}

var unit = leaf(ir.UnitAtom())

func atomOf(v value) ir.Atom { return ir.Atom(v.(leaf)) }

// record makes a record of fields.
func record(fields tuple) value {
	if len(fields) == 0 {
		return unit
	}
	return fields
}

// atoms lists the leaves of v that are not inside a closure or a variant.
func atoms(v value) []ir.Atom { return appendAtoms(nil, v) }

func appendAtoms(list []ir.Atom, v value) []ir.Atom {
	switch v := v.(type) {
	case leaf:
		return append(list, ir.Atom(v))
	case tuple:
		for _, part := range v {
			list = appendAtoms(list, part)
		}
	case *variant, *closure:
	}
	return list
}

// mapAtoms replaces each of atoms(v), in order.
func mapAtoms(v value, change func(ir.Atom) ir.Atom) value {
	switch v := v.(type) {
	case leaf:
		return leaf(change(ir.Atom(v)))
	case tuple:
		changed := make(tuple, len(v))
		for i, part := range v {
			changed[i] = mapAtoms(part, change)
		}
		return changed
	case *variant, *closure:
	}
	return v
}

// withAtoms is the inverse of atoms: it puts list in the places of v's leaves.
func withAtoms(v value, list []ir.Atom) value {
	return mapAtoms(v, func(ir.Atom) ir.Atom {
		next := list[0]
		list = list[1:]
		return next
	})
}

// firstAtom is the leaf to ask for the outer sizes of an array value.
func firstAtom(v value) ir.Atom {
	for {
		parts, ok := v.(tuple)
		if !ok {
			return atomOf(v)
		}
		v = parts[0]
	}
}

// frame holds the names of one function call, branch or loop body. No name is
// bound twice in a frame, so closures can share it while it still grows.
type frame struct {
	parent *frame
	values map[*typed.Binding]value
	types  map[*typed.TypeName]*shape
	// known has the compound sizes that were read off a value, by sizeKey.
	known map[string]ir.Atom
	// evaluated is set in the frame of a size, whose parts may be shared.
	evaluated map[typed.Exp]value
}

func (e *frame) child() *frame { return &frame{parent: e} }

func put[K comparable, V any](table *map[K]V, key K, v V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = v
}

func (e *frame) bind(name *typed.Binding, v value) { put(&e.values, name, v) }

// value is nil for a name that is not bound.
func (e *frame) value(name *typed.Binding) value {
	for ; e != nil; e = e.parent {
		if v, ok := e.values[name]; ok {
			return v
		}
	}
	return nil
}

func (e *frame) typeNamed(name *typed.TypeName) *shape {
	for ; e != nil; e = e.parent {
		if s, ok := e.types[name]; ok {
			return s
		}
	}
	return nil
}

func (e *frame) knownSize(key string) (ir.Atom, bool) {
	for ; e != nil; e = e.parent {
		if a, ok := e.known[key]; ok {
			return a, true
		}
	}
	return ir.Atom{}, false
}
