package syntax

// A Pat is a pattern.
//
//sumtype:decl
type Pat interface {
	Node
	isPat()
}

type (
	// NamePat binds a name, or an operator written `(+)`.
	NamePat struct {
		Span
		Name Ident
	}
	// WildPat is `_`.
	WildPat struct {
		Span
	}
	// ParensPat is `(p)`.
	ParensPat struct {
		Span
		Pat Pat
	}
	// TuplePat is `()` or `(a, b, ...)`.
	TuplePat struct {
		Span
		Elems []Pat
	}
	// RecordPat is `{a = p, b, c: t}`.
	RecordPat struct {
		Span
		Fields []FieldPat
	}
	// AscribePat is `p : t`.
	AscribePat struct {
		Span
		Pat  Pat
		Type Type
	}
	// LitPat matches a constant.
	LitPat struct {
		Span
		Negative bool
		Lit      Exp // *IntLit, *FloatLit or *BoolLit
	}
	// ConstructPat is `#name p q ...`.
	ConstructPat struct {
		Span
		Name Ident
		Args []Pat
	}
	// AttrPat is `#[attr] p`.
	AttrPat struct {
		Span
		Attr Attr
		Pat  Pat
	}
)

// A FieldPat is one field of a [RecordPat]. For `{x}` Pat is the [NamePat] x.
type FieldPat struct {
	Name Ident
	Pat  Pat
}

func (*NamePat) isPat()      {}
func (*WildPat) isPat()      {}
func (*ParensPat) isPat()    {}
func (*TuplePat) isPat()     {}
func (*RecordPat) isPat()    {}
func (*AscribePat) isPat()   {}
func (*LitPat) isPat()       {}
func (*ConstructPat) isPat() {}
func (*AttrPat) isPat()      {}
