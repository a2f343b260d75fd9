// Package model reads a schema package into the plain description that the
// emitters work from, and reports schema mistakes with their positions.
package model

import "go/token"

// Kind classifies a type.
type Kind int

// The kinds of type.
const (
	Basic  Kind = iota // bool, int, int64 or string
	Extern             // a leaf that another package defines
	Enum
	Def
	Use
	Struct
	Sum
	List
)

// Schema is one IR.
type Schema struct {
	// Path is the import path of the package to write.
	Path string
	// Text is set if the IR has a text form.
	Text bool
	// Types are the declared types in source order, and then the lists of them.
	Types []*Type
	// Atom is the struct that holds a name or a constant, if there is one.
	Atom *Type
	// Stage is the enum of stages, if there is one.
	Stage *Type
}

// Type is a type of the schema.
type Type struct {
	Kind Kind
	// Name is also that of the type's methods, as in Walker.Body. A list of T is
	// named TList.
	Name string
	Doc  string
	Pos  token.Pos

	Fields   []*Field
	Variants []*Type
	Consts   []Const
	Elem     *Type
	// Of is the sum that a variant belongs to.
	Of *Type
	// Pointer is set for a struct or extern that is held by pointer.
	Pointer bool
	// Package and Foreign name an extern.
	Package, Foreign string

	// Stages limits where a struct is legal. None means everywhere.
	Stages []string
	// CustomText is set where the text form is written by hand.
	CustomText bool
	// Lines is set where a list of this type takes a line for each element.
	Lines bool
	// Required is set where no text may leave out a field that points to this type.
	Required bool
}

// Field is a field of a struct.
type Field struct {
	Name, Doc string
	Type      *Type
	// Blind hides the field from equality and hashing.
	Blind bool
	// Stages limits where the field may be set.
	Stages []string
}

// Const is a value of an enum, whose values count from zero.
type Const struct{ Name, Doc string }

// IsLeaf reports whether the type holds no name and no node.
func (t *Type) IsLeaf() bool {
	if t.Kind == List {
		return t.Elem.IsLeaf()
	}
	return t.Kind == Basic || t.Kind == Extern || t.Kind == Enum
}

// IsNode reports whether the type is a struct or a sum.
func (t *Type) IsNode() bool { return t.Kind == Struct || t.Kind == Sum }

// IsName reports whether the type is Def or Use.
func (t *Type) IsName() bool { return t.Kind == Def || t.Kind == Use }

// Nilable reports whether the type's zero value is nil.
func (t *Type) Nilable() bool { return t.Pointer || t.Kind == Sum || t.Kind == List }
