package typed

import "github.com/futhgo/futhgo/frontend/diag"

// Exp is an expression, or a size.
//
//sumtype:decl
type Exp interface {
	Info() *Node
	isExp()
}

// Node is what every expression has.
type Node struct {
	Span diag.Span
	Type Type
	// Binds lists the unknown sizes that come into being here. Each is a whole
	// dimension somewhere in Type; one that occurs only under a function arrow
	// cannot be read from the value, and stays unbound.
	Binds []*Binding
}

// Info gives access to the Node of any expression.
func (n *Node) Info() *Node { return n }

// Var is a use of a name. The arguments correspond to the TypeParams and
// SizeParams of the Binding. In a recursive call, TypeArgs are the function's
// own type parameters.
type Var struct {
	Node
	Binding  *Binding
	TypeArgs []Type
	SizeArgs []Exp
}

// AnySize is a size that only the value knows. It never occurs as an
// expression, only in types: as a size hidden by a size-lifted abstract type,
// or in the argument of a lifted type parameter that stands for an existential
// type, as b does in `xs |> filter p`. It may differ between the branches of an
// If and between the iterations of a Loop. In an unused constructor it is zero.
type AnySize struct{ Node }

// IntLit is a literal of an integer type, wrapped to that type's range. A u64
// is given by its bits.
type IntLit struct {
	Node
	Value int64
}

// FloatLit is a literal of a floating-point type, not yet rounded to that type.
// An integer literal that turns out to have such a type becomes a FloatLit.
type FloatLit struct {
	Node
	Value float64
}

// BoolLit is true or false.
type BoolLit struct {
	Node
	Value bool
}

// StringLit is an array of u8.
type StringLit struct {
	Node
	Value string
}

// Hole is ???.
type Hole struct{ Node }

// RecordLit is a record or tuple. Its fields are in source order.
type RecordLit struct {
	Node
	Fields []FieldExp
}

// FieldExp is a field of a RecordLit.
type FieldExp struct {
	Name  string
	Value Exp
}

// ArrayLit is [a, b, c]. If it is empty, the shape of its rows comes from Type.
type ArrayLit struct {
	Node
	Elems []Exp
}

// Construct applies a constructor. The shapes of the payloads of the other
// constructors come from Type.
type Construct struct {
	Node
	Name    string
	Payload []Exp
}

// RangeKind says how a Range ends.
type RangeKind uint8

// The kinds of range.
const (
	Through RangeKind = iota // ...
	UpTo                     // ..<
	DownTo                   // ..>
)

// Range is Start..Second...End, in any integer type. Second may be nil.
type Range struct {
	Node
	Start, Second, End Exp
	Kind               RangeKind
}

// Project is Record.Field.
type Project struct {
	Node
	Record Exp
	Field  string
}

// Subscript is one dimension of an Index or Update: either Index, of any signed
// integer type, or, when Index is nil, a slice whose i64 parts may each be nil.
type Subscript struct {
	Index              Exp
	Start, End, Stride Exp
}

// Index is Array[Subscripts].
type Index struct {
	Node
	Array      Exp
	Subscripts []Subscript
}

// Step is part of the path of an Update: a Field or, if that is "", Subscripts.
type Step struct {
	Field      string
	Subscripts []Subscript
}

// Update is `Target with Path = Value`. A path of fields only is a record
// update; any other consumes the first array on the path. Where the path has
// slices, the shape of Value must be checked at run time.
type Update struct {
	Node
	Target Exp
	Path   []Step
	Value  Exp
}

// Negate is -Operand.
type Negate struct {
	Node
	Operand Exp
}

// Not is !Operand, on a bool or an integer.
type Not struct {
	Node
	Operand Exp
}

// Apply applies Fun to one or more arguments, which may be fewer or more than
// the parameters of its definition.
type Apply struct {
	Node
	Fun  Exp
	Args []Arg
	// Infix is set for a binary operator, whose left operand is evaluated first.
	Infix bool
	// Leaves may be set if this is arithmetic on a few variables, in a size. It has a
	// use of each of them and of each operator, which saves a walk: the size of
	// a ++ b ++ c holds that of a ++ b, so sizes grow along a chain.
	Leaves []*Var
}

// Arg is an argument of an Apply.
type Arg struct {
	Value Exp
	// Size is nil, or an unknown size that gets the argument's value. It stands
	// in for an argument that the result type depends on but that cannot be a size.
	Size *Binding
}

// Lambda is an anonymous function.
type Lambda struct {
	Node
	Params   []Pattern
	Result   Result
	Declared bool // the source gives the result type
	Body     Exp
}

// Let is `let [Sizes] Pattern = Value in Body`.
type Let struct {
	Node
	Sizes   []*Binding
	Pattern Pattern
	Value   Exp
	Body    Exp
}

// LetFunc defines a local function, which may be polymorphic but not recursive.
type LetFunc struct {
	Node
	Def  *Def
	Body Exp
}

// If is a conditional. Binds has the sizes on which the branches differ.
type If struct {
	Node
	Cond, Then, Else Exp
}

// Match takes the first arm whose pattern fits.
type Match struct {
	Node
	Value Exp
	Arms  []Arm
}

// Arm is `case Pattern -> Body`.
type Arm struct {
	Pattern Pattern
	Body    Exp
}

// Loop is a sequential loop. Sizes lists the sizes in the type of Param that
// change between iterations; Binds has their final counterparts.
type Loop struct {
	Node
	Sizes []*Binding
	Param Pattern
	Init  Exp
	Form  LoopForm
	Body  Exp
}

// LoopForm says how often a Loop runs.
//
//sumtype:decl
type LoopForm interface{ isLoopForm() }

// For is `for Index < Bound`, in any integer type.
type For struct {
	Index *Binding
	Bound Exp
}

// ForIn is `for Elem in Array`.
type ForIn struct {
	Elem  Pattern
	Array Exp
}

// While is `while Cond`; Cond sees the loop's parameter.
type While struct{ Cond Exp }

// Ascribe is `Value : t`. It needs no check at run time.
type Ascribe struct {
	Node
	Value Exp
}

// Coerce is `Value :> Type`. Every size in Type other than AnySize must be checked at
// run time: against the value or, under a function arrow, against the type of Value.
type Coerce struct {
	Node
	Value Exp
}

// Assert is `assert Cond Value`.
type Assert struct {
	Node
	Cond  Exp
	Text  string // Cond as the source has it, with its parentheses
	Value Exp
}

// Attributed is `#[Attr] Value`.
type Attributed struct {
	Node
	Attr  Attr
	Value Exp
}

// Attr is an attribute: Name, or Name(Args). A number is a Name in decimal.
type Attr struct {
	Name string
	Args []Attr
}

func (*For) isLoopForm()   {}
func (*ForIn) isLoopForm() {}
func (*While) isLoopForm() {}

func (*Var) isExp()        {}
func (*AnySize) isExp()    {}
func (*IntLit) isExp()     {}
func (*FloatLit) isExp()   {}
func (*BoolLit) isExp()    {}
func (*StringLit) isExp()  {}
func (*Hole) isExp()       {}
func (*RecordLit) isExp()  {}
func (*ArrayLit) isExp()   {}
func (*Construct) isExp()  {}
func (*Range) isExp()      {}
func (*Project) isExp()    {}
func (*Index) isExp()      {}
func (*Update) isExp()     {}
func (*Negate) isExp()     {}
func (*Not) isExp()        {}
func (*Apply) isExp()      {}
func (*Lambda) isExp()     {}
func (*Let) isExp()        {}
func (*LetFunc) isExp()    {}
func (*If) isExp()         {}
func (*Match) isExp()      {}
func (*Loop) isExp()       {}
func (*Ascribe) isExp()    {}
func (*Coerce) isExp()     {}
func (*Assert) isExp()     {}
func (*Attributed) isExp() {}
