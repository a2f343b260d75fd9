package typed

import "github.com/futhgo/futhgo/frontend/diag"

// Def defines a function or, with no Params, a constant. A constant may have
// type and size parameters too, and may be a function.
type Def struct {
	Span diag.Span
	// Binding has the name, the type and size parameters, and the whole type.
	// Its Def points back here.
	Binding *Binding
	Params  []Pattern
	// Result is the type of Body as callers see it. For a top-level constant
	// Exists holds Unknown sizes that the rest of the program may mention.
	Result    Result
	Declared  bool // the source gives the result type
	Body      Exp
	Recursive bool // Body uses Binding
	Entry     bool // it is an entry point of the program
	Attrs     []Attr
}

// Program is a linked program: one without modules.
type Program struct {
	// Defs holds the top-level definitions that the entry points reach, each
	// after those that it uses.
	Defs    []*Def
	Entries []Entry // in source order
	Doc     string  // the comment on the whole of the root file
}

// Entry is an entry point. It has no type parameters, and each of its size
// parameters is a whole dimension of some input. Its Def may have fewer Params
// than it has Inputs, as in `entry f = map (+1)`.
type Entry struct {
	Name    string
	Doc     string
	Heading string // the definition up to its equals sign
	Def     *Def
	Inputs  []Port
	Output  Port
}

// Port describes an input or the result of an entry point to the outside world.
type Port struct {
	Name string // the parameter's name, or ""
	// Type is the type before linking, in which abstract types are still Named.
	// It is for naming and hiding only; the types to compute with are in the Def.
	Type     Type
	Spelling *Spelling
}
