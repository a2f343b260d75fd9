package array

// Identity yields its operand, under the statement's certificates.
//
//ir:variant Exp
type Identity struct{ Value Atom }

// Opaque yields its operand, and hides it from the optimiser.
//
//ir:variant Exp
type Opaque struct{ Value Atom }

// Trace prints its operand to standard error, and yields it. Inside a kernel
// it prints nothing.
//
//ir:variant Exp
type Trace struct {
	Label string
	Value Atom
}

// Apply is a scalar operator. Operators are total, so it is safe anywhere.
//
//ir:variant Exp
//ir:text custom
type Apply struct {
	Op PrimOp
	// Type is the type that Op works on.
	Type PrimType
	Args []Atom
}

// Convert changes a scalar to the result's type, as prim.Convert does.
//
//ir:variant Exp
type Convert struct{ Value Atom }

// Bitcast reads a scalar's bits as the result's type, which is as wide.
//
//ir:variant Exp
type Bitcast struct{ Value Atom }

// Assert fails the program unless Cond holds, and yields a unit certificate.
//
//ir:variant Exp
type Assert struct {
	Cond Atom
	// Message has no "Error: " and no position, and a "{}" for each of Values,
	// which are integers. A brace that stands for itself is doubled.
	Message string
	Values  []Atom
}

// Tunable yields the i64 tuning parameter of this name, or else Default.
//
//ir:variant Exp
type Tunable struct {
	Name    string
	Default Atom
}

// If yields the values of one arm.
//
//ir:variant Exp
type If struct {
	Cond Atom
	Then *Body
	Else *Body
	// Reorders marks a branch that only yields the arrays of a loop in the order that it left them
	// in. Its results alias each other, so the pass that makes it copies them and drops the mark.
	Reorders bool
}

// For runs Body with Index counting from zero while below Trips, whose integer
// type it has, and yields the last State. The type of a state variable may name
// earlier ones. The loop consumes an initial value if Body consumes the state
// variable; Body consumes nothing else from outside.
//
//ir:variant Exp
type For struct {
	Init  []Atom
	Trips Atom
	Index Param
	State []Param
	Body  *Body
	// WritesParts is a fact that flattening finds: no trip depends on another, except that each
	// appends to the same arrays, of which only what is written is used.
	WritesParts bool
	// IsStrip marks the loops into which differentiation has split one with the attribute stripmine.
	IsStrip bool
}

// While is like For, but runs as long as State[Cond], a bool, is true.
//
//ir:variant Exp
type While struct {
	Init  []Atom
	Cond  int
	State []Param
	Body  *Body
}

// Call applies a function. Sizes are ordinary arguments.
//
//ir:variant Exp
type Call struct {
	Fun  string
	Args []Atom
}
