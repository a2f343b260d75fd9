package scope

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Module is the static meaning of a module: its members by name or, for a
// parametric module, its Functor. A nil type or signature is a broken name.
type Module struct {
	Terms map[string]Term
	Types map[string]*TypeDef
	Sigs  map[string]*Sig

	Functor *Functor
	// Incomplete is set if an error has lost members whose names are not known.
	Incomplete bool
}

// Term is a value or a module, which share a name space. It is broken if it is
// neither, once forced.
type Term struct {
	Value    *typed.Binding
	Module   *Module
	deferred *deferred
}

type deferred struct {
	check func() Term // nil once it has run
	term  Term
}

// Defer returns a term that is worked out when it is first needed.
func Defer(check func() Term) Term { return Term{deferred: &deferred{check: check}} }

// IsDeferred reports whether t has to be forced before its fields mean anything.
func (t Term) IsDeferred() bool { return t.deferred != nil }

// Force returns t with its fields set.
func (t Term) Force() Term {
	d := t.deferred
	if d == nil {
		return t
	}
	if check := d.check; check != nil {
		d.check = nil
		d.term = check()
	}
	return d.term
}

// NewModule returns a module without members.
func NewModule() *Module {
	return &Module{Terms: map[string]Term{}, Types: map[string]*TypeDef{}, Sigs: map[string]*Sig{}}
}

// Include adds the members of other, which shadow those of m.
func (m *Module) Include(other *Module) {
	if len(m.Terms) < len(other.Terms) { // growing a map costs more than cloning one
		terms := maps.Clone(other.Terms)
		for name, term := range m.Terms {
			if _, shadowed := terms[name]; !shadowed {
				terms[name] = term
			}
		}
		m.Terms = terms
	} else {
		maps.Copy(m.Terms, other.Terms)
	}
	maps.Copy(m.Types, other.Types)
	maps.Copy(m.Sigs, other.Sigs)
	m.Incomplete = m.Incomplete || other.Incomplete
}

// Binder stands for a construct that owns module-level names: a module type, or
// the parameter or the body of a parametric module. Each use of the construct
// replaces the names that it owns with new ones.
type Binder struct{ ID int }

// Sig is a module type: a module, some of whose names are placeholders.
type Sig struct {
	Binder *Binder // owns the placeholders
	// Abstract says where to find each abstract type in a matching module. It is
	// empty for the inferred result of a parametric module, which nothing has to match.
	Abstract []Abstract
	Module   *Module
}

// Abstract is an abstract type of a Sig.
type Abstract struct {
	Path   []string
	Name   *typed.TypeName
	Params []Param
}

// Functor is a parametric module. Result may mention the placeholders of Param.
type Functor struct {
	ID            int
	Param, Result *Sig
}

// TypeDef is what a type name abbreviates. An abstract type or a type parameter
// abbreviates a Named type.
type TypeDef struct {
	Params []Param
	Lifted typed.Lifted
	Result typed.Result
	Doc    string
	// Spell, if set, tells how the definition is written, given how the arguments are.
	Spell func(arguments map[string]*typed.Spelling) *typed.Spelling
}

// Param is a type parameter or a size parameter.
type Param struct {
	Type *typed.TypeName
	Size *typed.Binding
}

// Arg is the argument that passes p on.
func (p Param) Arg() typed.TypeArg {
	if p.Size != nil {
		return typed.TypeArg{Size: subst.SizeOf(p.Size)}
	}
	return typed.TypeArg{Type: &typed.Named{Name: p.Type}}
}

// Args are the arguments that pass params on.
func Args(params []Param) []typed.TypeArg {
	var args []typed.TypeArg
	for _, p := range params {
		args = append(args, p.Arg())
	}
	return args
}

// Split separates the type parameters from the size parameters.
func Split(params []Param) (types []*typed.TypeName, sizes []*typed.Binding) {
	for _, p := range params {
		if p.Size != nil {
			sizes = append(sizes, p.Size)
		} else {
			types = append(types, p.Type)
		}
	}
	return types, sizes
}

// Opaque is the definition of a type that abbreviates nothing but itself.
func Opaque(name *typed.TypeName, params []Param) *TypeDef {
	return &TypeDef{Params: params, Lifted: name.Lifted, Result: typed.Result{Type: &typed.Named{Name: name, Args: Args(params)}}}
}

// Expand applies the definition to its arguments, with hidden in place of its
// existential sizes.
func (d *TypeDef) Expand(args []typed.TypeArg, hidden []typed.Exp) typed.Type {
	if len(args)+len(hidden) == 0 {
		return d.Result.Type
	}
	typeParams, sizeParams := Split(d.Params)
	var types []typed.Type
	var sizes []typed.Exp
	for _, arg := range args {
		if arg.Size != nil {
			sizes = append(sizes, arg.Size)
		} else {
			types = append(types, arg.Type)
		}
	}
	return subst.Replacing(typeParams, types, slices.Concat(sizeParams, d.Result.Exists), slices.Concat(sizes, hidden)).Type(d.Result.Type)
}

// Open applies the definition to its arguments, with new existential sizes.
func (d *TypeDef) Open(c *Context, args []typed.TypeArg) typed.Result {
	var exists []*typed.Binding
	var hidden []typed.Exp
	for _, old := range d.Result.Exists {
		size := c.InventSize(typed.SizeParam, old.Span)
		exists, hidden = append(exists, size), append(hidden, subst.SizeOf(size))
	}
	return typed.Result{Exists: exists, Type: d.Expand(args, hidden)}
}
