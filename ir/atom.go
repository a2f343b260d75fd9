package ir

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// Var returns the atom of a variable.
func Var(name Name) Atom { return Atom{Name: name} }

// Const returns the atom of a constant.
func Const(v prim.Value) Atom { return Atom{Const: v} }

// Int returns an i64 constant.
func Int(n int64) Atom { return Const(prim.IntValue(prim.I64, n)) }

// Bool returns a bool constant.
func Bool(b bool) Atom { return Const(prim.BoolValue(b)) }

// UnitAtom returns the one value of the unit type.
func UnitAtom() Atom { return Const(prim.Value{Type: prim.Unit}) }

// IsVar reports whether a is a variable.
func (a Atom) IsVar() bool { return a.Name != 0 }

// Int returns the value of an integer constant.
func (a Atom) Int() (int64, bool) { return a.Const.Int(), a.Const.Type.IsInt() }

// Is reports whether a is the integer constant n.
func (a Atom) Is(n int64) bool { return a.Const.Type.IsInt() && a.Const.Int() == n }

// Atom returns the variable that p binds.
func (p Param) Atom() Atom { return Var(p.Name) }

// Atoms returns the variables that params bind.
func Atoms(params []Param) []Atom {
	atoms := make([]Atom, len(params))
	for i, p := range params {
		atoms[i] = p.Atom()
	}
	return atoms
}

// Vars returns the atoms of variables.
func Vars(names []Name) []Atom {
	atoms := make([]Atom, len(names))
	for i, name := range names {
		atoms[i] = Var(name)
	}
	return atoms
}

// Names returns the names that params bind.
func Names(params []Param) []Name {
	names := make([]Name, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	return names
}

// NamesOf returns the names of atoms, which are zero for constants.
func NamesOf(atoms []Atom) []Name {
	names := make([]Name, len(atoms))
	for i, a := range atoms {
		names[i] = a.Name
	}
	return names
}

// Position returns where a name is among params, or -1.
func Position(params []Param, name Name) int {
	return slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
}

// Binds reports whether a name is among params.
func Binds(params []Param, name Name) bool { return Position(params, name) >= 0 }

// IsArray reports whether p names one.
func (p Param) IsArray() bool { return p.Type.IsArray() }

// Bindings gives each of params the value at its position, as Substitute and Rename take them.
func Bindings(params []Param, values []Atom) map[Name]Atom {
	bound := make(map[Name]Atom, len(params))
	for i, p := range params {
		bound[p.Name] = values[i]
	}
	return bound
}

// Record gives the names of all the params one value in a map.
func Record[M ~map[Name]V, V any](m M, params []Param, value V) {
	for i := range params {
		m[params[i].Name] = value
	}
}
