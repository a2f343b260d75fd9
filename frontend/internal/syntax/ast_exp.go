package syntax

// An Exp is an expression.
//
//sumtype:decl
type Exp interface {
	Node
	isExp()
}

type (
	// IntLit is an integer or character literal. It is never negative: `-1` is a [Negate].
	IntLit struct {
		Span
		Value  uint64
		Huge   bool    // it needs more than 64 bits, and only Float is right
		Float  float64 // the nearest float, for when the type turns out to be one
		Suffix string  // "i8" to "u64", or ""
	}
	// FloatLit is a literal with a fraction, an exponent or a float suffix. It is never negative.
	FloatLit struct {
		Span
		Value  float64 // +Inf if it is too large
		Suffix string  // "f16", "f32", "f64" or ""
	}
	// BoolLit is `true` or `false`.
	BoolLit struct {
		Span
		Value bool
	}
	// StringLit is a string, its escapes decoded, in UTF-8.
	StringLit struct {
		Span
		Value string
	}
	// Hole is `???`.
	Hole struct {
		Span
	}
	// Var is `x` or `a.b.c`. The type checker decides where modules end and record
	// fields begin. From the first numeric field on it is a [Project].
	Var struct {
		Span
		Name QualName
	}
	// Parens is `(e)`.
	Parens struct {
		Span
		X Exp
	}
	// LocalOpen is `m.(e)`.
	LocalOpen struct {
		Span
		Module QualName
		X      Exp
	}
	// Tuple is `()` or `(a, b, ...)`.
	Tuple struct {
		Span
		Elems []Exp
	}
	// Record is `{a = e, b}`.
	Record struct {
		Span
		Fields []FieldInit
	}
	// Array is `[a, b, ...]`, perhaps empty.
	Array struct {
		Span
		Elems []Exp
	}
	// Range is `Start..Second...End` and its relatives.
	Range struct {
		Span
		Start  Exp
		Second Exp // may be nil
		End    Exp
		Kind   RangeKind
	}
	// Project is `e.field`.
	Project struct {
		Span
		X     Exp
		Field Ident
	}
	// Index is `e[i, j:k]`.
	Index struct {
		Span
		X    Exp
		Dims []DimIndex
	}
	// Apply is `f a b ...` with at least one argument. Fun is never itself an Apply.
	Apply struct {
		Span
		Fun  Exp
		Args []Exp
	}
	// Binary is `a + b`, `a m.+ b` or a function in backquotes, `&&` and `||` included.
	Binary struct {
		Span
		Op          QualName
		Left, Right Exp
	}
	// Negate is `-e`.
	Negate struct {
		Span
		X Exp
	}
	// Not is `!e`.
	Not struct {
		Span
		X Exp
	}
	// Construct is `#name a b ...`.
	Construct struct {
		Span
		Name Ident
		Args []Exp
	}
	// Ascribe is `e : t`.
	Ascribe struct {
		Span
		X    Exp
		Type Type
	}
	// Coerce is `e :> t`.
	Coerce struct {
		Span
		X    Exp
		Type Type
	}
	// If is `if c then a else b`.
	If struct {
		Span
		Cond, Then, Else Exp
	}
	// Let is `let [n] pat = value in body`.
	Let struct {
		Span
		Sizes []Ident
		Pat   Pat
		Value Exp
		Body  Exp
	}
	// LetFun is `let f params : t = value in body`, with at least one parameter.
	LetFun struct {
		Span
		Name       Ident
		TypeParams []TypeParam
		Params     []Pat
		Result     Type // may be nil
		Value      Exp
		Body       Exp
	}
	// LetUpdate is `let name[i].f = value in body`.
	LetUpdate struct {
		Span
		Name  Ident
		Path  []Step
		Value Exp
		Body  Exp
	}
	// Update is `e with [i].f = value` or `e with f.g[i] = value`.
	Update struct {
		Span
		X     Exp
		Path  []Step
		Value Exp
	}
	// Lambda is `\params : t -> body`.
	Lambda struct {
		Span
		Params []Pat
		Result Type // may be nil
		Body   Exp
	}
	// OpSection is `(op)`, `(left op)` or `(op right)`.
	OpSection struct {
		Span
		Op          QualName
		Left, Right Exp // at most one is not nil
	}
	// PathSection is `(.a.b)`, `(.[i])` or a mixture.
	PathSection struct {
		Span
		Path []Step
	}
	// Loop is `loop pat = init form do body`.
	Loop struct {
		Span
		Pat  Pat
		Init Exp // nil when it is left out
		Form LoopForm
		Body Exp
	}
	// Match is `match e case ...`, with at least one case.
	Match struct {
		Span
		X     Exp
		Cases []Case
	}
	// Assert is `assert cond e`. The text of the failure is Cond.Pos().Source().
	Assert struct {
		Span
		Cond, X Exp
	}
	// AttrExp is `#[attr] e`.
	AttrExp struct {
		Span
		Attr Attr
		X    Exp
	}
)

// A FieldInit is one field of a [Record]. For `{x}` Value is the [Var] x.
type FieldInit struct {
	Name  Ident
	Value Exp
}

// RangeKind says how a [Range] ends.
type RangeKind uint8

// The kinds of range.
const (
	Through RangeKind = iota // ...
	UpTo                     // ..<
	DownTo                   // ..>
)

// A DimIndex indexes one dimension: at Fix or, when that is nil, by the slice
// Start:End:Stride, any part of which may be nil.
type DimIndex struct {
	Fix                Exp
	Start, End, Stride Exp
}

// A Step goes into part of a value: by Dims when IsIndex, else to Field.
type Step struct {
	Span
	IsIndex bool
	Dims    []DimIndex
	Field   Ident
}

// A Case is `case pat -> body`.
type Case struct {
	Span
	Pat  Pat
	Body Exp
}

func (*IntLit) isExp()      {}
func (*FloatLit) isExp()    {}
func (*BoolLit) isExp()     {}
func (*StringLit) isExp()   {}
func (*Hole) isExp()        {}
func (*Var) isExp()         {}
func (*Parens) isExp()      {}
func (*LocalOpen) isExp()   {}
func (*Tuple) isExp()       {}
func (*Record) isExp()      {}
func (*Array) isExp()       {}
func (*Range) isExp()       {}
func (*Project) isExp()     {}
func (*Index) isExp()       {}
func (*Apply) isExp()       {}
func (*Binary) isExp()      {}
func (*Negate) isExp()      {}
func (*Not) isExp()         {}
func (*Construct) isExp()   {}
func (*Ascribe) isExp()     {}
func (*Coerce) isExp()      {}
func (*If) isExp()          {}
func (*Let) isExp()         {}
func (*LetFun) isExp()      {}
func (*LetUpdate) isExp()   {}
func (*Update) isExp()      {}
func (*Lambda) isExp()      {}
func (*OpSection) isExp()   {}
func (*PathSection) isExp() {}
func (*Loop) isExp()        {}
func (*Match) isExp()       {}
func (*Assert) isExp()      {}
func (*AttrExp) isExp()     {}

// A LoopForm says how often a [Loop] runs.
//
//sumtype:decl
type LoopForm interface {
	Node
	isLoopForm()
}

type (
	// ForRange is `for index < bound`. The index may be named `_`.
	ForRange struct {
		Span
		Index Ident
		Bound Exp
	}
	// ForIn is `for pat in array`.
	ForIn struct {
		Span
		Pat   Pat
		Array Exp
	}
	// While is `while cond`.
	While struct {
		Span
		Cond Exp
	}
)

func (*ForRange) isLoopForm() {}
func (*ForIn) isLoopForm()    {}
func (*While) isLoopForm()    {}
