package syntax

// A Dec is a declaration. Attributes are kept on a [ValDec] only, as they mean nothing elsewhere.
//
//sumtype:decl
type Dec interface {
	Node
	isDec()
}

type (
	// ValDec is `def`, `entry` or a top-level `let`. An infix definition has two Params.
	ValDec struct {
		Span
		Unparsed
		Doc        string // an entry point passes it on to its users
		Attrs      []Attr
		Entry      bool // declared with `entry`, which `def main` is not
		Name       Ident
		TypeParams []TypeParam
		Params     []Pat
		Result     Type // may be nil
		Body       Exp
	}
	// TypeDec is `type name params = t`.
	TypeDec struct {
		Span
		Doc    string
		Lift   Liftedness
		Name   Ident
		Params []TypeParam
		Type   Type
	}
	// ModuleDec is `module name params : sig = body`.
	ModuleDec struct {
		Span
		Name   Ident
		Params []ModuleParam
		Sig    Sig // may be nil
		Body   Module
	}
	// SigDec is `module type name = sig`.
	SigDec struct {
		Span
		Name Ident
		Sig  Sig
	}
	// OpenDec is `open m`.
	OpenDec struct {
		Span
		Module Module
	}
	// ImportDec is `import "path"`, which means `local open import "path"`.
	ImportDec struct {
		Span
		Import *ImportModule
	}
	// LocalDec is `local dec`.
	LocalDec struct {
		Span
		Dec Dec
	}
)

// A ModuleParam is `(name: sig)`.
type ModuleParam struct {
	Span
	Name Ident
	Sig  Sig
}

func (*ValDec) isDec()    {}
func (*TypeDec) isDec()   {}
func (*ModuleDec) isDec() {}
func (*SigDec) isDec()    {}
func (*OpenDec) isDec()   {}
func (*ImportDec) isDec() {}
func (*LocalDec) isDec()  {}

// A Module is a module expression. Parentheses leave no node.
//
//sumtype:decl
type Module interface {
	Node
	isModule()
}

type (
	// NamedModule is `m` or `a.m`.
	NamedModule struct {
		Span
		Name QualName
	}
	// StructModule is `{ decs }`.
	StructModule struct {
		Span
		Decs []Dec
	}
	// ImportModule is `import "path"`.
	ImportModule struct {
		Span
		Path string
	}
	// ApplyModule is `f m`.
	ApplyModule struct {
		Span
		Fun, Arg Module
	}
	// AscribeModule is `m : sig`.
	AscribeModule struct {
		Span
		Module Module
		Sig    Sig
	}
	// LambdaModule is `\(p: sig) : result -> body`.
	LambdaModule struct {
		Span
		Param  ModuleParam
		Result Sig // may be nil
		Body   Module
	}
)

func (*NamedModule) isModule()   {}
func (*StructModule) isModule()  {}
func (*ImportModule) isModule()  {}
func (*ApplyModule) isModule()   {}
func (*AscribeModule) isModule() {}
func (*LambdaModule) isModule()  {}

// A Sig is a module type expression. Parentheses leave no node.
//
//sumtype:decl
type Sig interface {
	Node
	isSig()
}

type (
	// NamedSig is `mt` or `m.mt`.
	NamedSig struct {
		Span
		Name QualName
	}
	// SpecsSig is `{ specs }`.
	SpecsSig struct {
		Span
		Specs []Spec
	}
	// WithSig is `sig with name params = t`.
	WithSig struct {
		Span
		Sig    Sig
		Name   QualName
		Params []TypeParam
		Type   Type
	}
	// FuncSig is `param -> result` or `(name: param) -> result`.
	FuncSig struct {
		Span
		Name          *Ident // may be nil
		Param, Result Sig
	}
)

func (*NamedSig) isSig() {}
func (*SpecsSig) isSig() {}
func (*WithSig) isSig()  {}
func (*FuncSig) isSig()  {}

// A Spec is one requirement of a module type.
//
//sumtype:decl
type Spec interface {
	Node
	isSpec()
}

type (
	// ValSpec is `val name params : t`.
	ValSpec struct {
		Span
		Unparsed
		Name       Ident
		TypeParams []TypeParam
		Type       Type
	}
	// TypeSpec is `type name params`, with or without `= t`.
	TypeSpec struct {
		Span
		Doc    string
		Lift   Liftedness
		Name   Ident
		Params []TypeParam
		Type   Type // nil for an abstract type
	}
	// ModuleSpec is `module name : sig`.
	ModuleSpec struct {
		Span
		Name Ident
		Sig  Sig
	}
	// IncludeSpec is `include sig`.
	IncludeSpec struct {
		Span
		Sig Sig
	}
)

func (*ValSpec) isSpec()     {}
func (*TypeSpec) isSpec()    {}
func (*ModuleSpec) isSpec()  {}
func (*IncludeSpec) isSpec() {}
