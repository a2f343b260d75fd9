package typed

import "github.com/futhgo/futhgo/frontend/diag"

// Kind says what introduced a Binding.
type Kind uint8

// The kinds of binding.
const (
	// Local is bound by a pattern, a loop or a local function definition.
	Local Kind = iota
	// SizeParam is an i64 bound by a definition, a let, a loop or a Result,
	// whether the source names it or not.
	SizeParam
	// Unknown is an i64 that the checker invents for a size it cannot express.
	Unknown
	// PerCall is an i64 that the checker invents for a size in the parameter of a function
	// that fills a dependent function type. Each call reads it from its argument.
	PerCall
	// Global is a top-level value, or a value of a module.
	Global
	// Intrinsic is built in and known by its Name: a value of the intrinsics
	// module, or an overloaded operator such as "+", "==" or "&&". An overloaded
	// operator has one type parameter, the type of its operands.
	Intrinsic
)

// Binding is the identity of a value or size variable. Compare pointers.
type Binding struct {
	ID   int // unique in a program, and the same on every run
	Name string
	Kind Kind
	Span diag.Span
	// Invented is set when the source does not spell this name.
	Invented bool

	// The type scheme. Only definitions and intrinsics have parameters.
	TypeParams []*TypeName
	SizeParams []*Binding
	Type       Type

	// Def is the definition of a Global or of a local function. For an Unknown
	// it is the top-level constant whose value decides the size, if any.
	Def *Def
}

// Lifted says what a type parameter or an abstract type may stand for.
type Lifted uint8

// The degrees of liftedness, from the most restricted.
const (
	Unlifted    Lifted = iota // 't: may be an array element
	SizeLifted                // '~t: may hide sizes
	FullyLifted               // '^t: may also be a function
)

// TypeName is the identity of a type parameter or abstract type. Compare pointers.
type TypeName struct {
	ID     int
	Name   string
	Lifted Lifted
	// Abstract is set for the types of modules, and clear for type parameters.
	Abstract bool
	// Intrinsic is set for the abstract types of the intrinsics module.
	Intrinsic bool
}
