package syntax

// A Type is a type as written.
//
//sumtype:decl
type Type interface {
	Node
	isType()
}

type (
	// NamedType is `t` or `m.t [n] u`.
	NamedType struct {
		Span
		Name QualName
		Args []TypeArg
	}
	// ParensType is `(t)`.
	ParensType struct {
		Span
		Type Type
	}
	// TupleType is `()` or `(a, b, ...)`.
	TupleType struct {
		Span
		Elems []Type
	}
	// RecordType is `{a: t, ...}`.
	RecordType struct {
		Span
		Fields []FieldType
	}
	// ArrayType is `[size]elem`.
	ArrayType struct {
		Span
		Size Exp // nil for `[]`
		Elem Type
	}
	// UniqueType is `*t`.
	UniqueType struct {
		Span
		Type Type
	}
	// SumType is `#a t | #b`.
	SumType struct {
		Span
		Constructors []Constructor
	}
	// FuncType is `param -> result` or `(name: param) -> result`.
	FuncType struct {
		Span
		Name          *Ident // may be nil
		Param, Result Type
	}
	// ExistsType is `?[n][m].t`.
	ExistsType struct {
		Span
		Sizes []Ident
		Type  Type
	}
)

// A TypeArg is a type or, when Type is nil, a size: `[Size]`, or `[]` when that is nil too.
type TypeArg struct {
	Span
	Type Type
	Size Exp
}

// A FieldType is one field of a [RecordType].
type FieldType struct {
	Name Ident
	Type Type
}

// A Constructor is one alternative of a [SumType].
type Constructor struct {
	Name    Ident
	Payload []Type
}

func (*NamedType) isType()  {}
func (*ParensType) isType() {}
func (*TupleType) isType()  {}
func (*RecordType) isType() {}
func (*ArrayType) isType()  {}
func (*UniqueType) isType() {}
func (*SumType) isType()    {}
func (*FuncType) isType()   {}
func (*ExistsType) isType() {}
