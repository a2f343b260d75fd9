package syntax

import (
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
)

// Span is the source range that every node embeds.
type Span = diag.Span

// A Node is any part of the tree.
type Node interface{ Pos() Span }

// A File is the declarations of one source file.
type File struct {
	Source *diag.File
	Decs   []Dec
	// Doc is a first documentation comment that stands apart from the declarations.
	Doc string

	// Imports is every import in the file, nested ones too, in source order.
	Imports []*ImportModule
}

// An Ident is a name, an operator symbol, a constructor without its `#`, or a
// field. A numeric field is in canonical decimal: "0", "1".
type Ident struct {
	Span
	Name string
}

// A QualName is `a.b.name`, where the name may be an operator symbol.
type QualName struct {
	Span
	Quals []Ident
	Name  Ident
}

func (q QualName) String() string {
	var text strings.Builder
	for _, qual := range q.Quals {
		text.WriteString(qual.Name + ".")
	}
	return text.String() + q.Name.Name
}

// An Attr is the inside of `#[...]`: `name`, `42` or `name(args)`.
type Attr struct {
	Span
	Name     string // the digits, for a number
	Compound bool   // it has parentheses, perhaps empty
	Args     []Attr
}

// Liftedness says what an abstract type or a type parameter may stand for.
// Each level allows more than the one before.
type Liftedness uint8

// The levels of liftedness.
const (
	Unlifted   Liftedness = iota // 't, type
	SizeLifted                   // '~t, type~: may hide sizes
	Lifted                       // '^t, type^: may also be a function
)

// A TypeParam is `[n]`, `'t`, `'~t` or `'^t`.
type TypeParam struct {
	Span
	Name   Ident
	IsSize bool
	Lift   Liftedness
}
