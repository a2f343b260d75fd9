package check

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/link"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// renamer copies a module. It replaces the names that are given by what they stand
// for, and those that belong to one binder by new names of the current binder. Any
// other value whose type changes is copied with its ID, being the same name still.
type renamer struct {
	*checker
	subst.Mapper
	given   map[int]link.Source
	renewed *scope.Binder
	source  func(old, id int) link.Source // of a new name; nil for placeholders
	// onValue, if not nil, sees each value of the binder before it is renewed.
	onValue func(*typed.Binding)

	names   map[*typed.TypeName]*typed.TypeName
	values  map[*typed.Binding]*typed.Binding
	ids     map[int]int
	modules map[*scope.Module]*scope.Module

	members int // copied so far
	gauge   limits.Gauge
}

func (c *checker) newRenamer(given map[int]link.Source, renewed *scope.Binder, source func(old, id int) link.Source) *renamer {
	r := &renamer{
		checker: c, given: given, renewed: renewed, source: source,
		names:   map[*typed.TypeName]*typed.TypeName{},
		values:  map[*typed.Binding]*typed.Binding{},
		ids:     map[int]int{},
		modules: map[*scope.Module]*scope.Module{},
	}
	r.OnNamed, r.OnExp, r.OnBinding = r.named, r.use, r.local
	return r
}

// instantiate copies sig with new placeholders, which belong to the current binder.
func (c *checker) instantiate(sig *scope.Sig, source func(old, id int) link.Source) *scope.Sig {
	return c.newRenamer(nil, sig.Binder, source).instance(sig)
}

func (r *renamer) instance(sig *scope.Sig) *scope.Sig {
	copied := &scope.Sig{Binder: r.binder, Abstract: slices.Clone(sig.Abstract)}
	for i, abstract := range copied.Abstract {
		copied.Abstract[i].Name = r.typeName(abstract.Name)
	}
	copied.Module = r.module(sig.Module)
	return copied
}

// id is what the name with the given ID is called in the copy.
func (r *renamer) id(old int) int {
	id, known := r.ids[old]
	if known {
		return id
	}
	source, given := r.given[old]
	if !given && (r.renewed == nil || r.origins[old].Owner != r.renewed) {
		return old
	}
	id = r.NextID()
	if !given && r.source != nil {
		source = r.source(old, id)
	}
	r.introduce(id, source)
	r.ids[old] = id
	return id
}

func (r *renamer) typeName(name *typed.TypeName) *typed.TypeName {
	if r.names[name] == nil {
		r.names[name] = name
		if id := r.id(name.ID); id != name.ID {
			r.names[name] = &typed.TypeName{ID: id, Name: r.prefix + name.Name, Lifted: name.Lifted, Abstract: true}
		}
	}
	return r.names[name]
}

func (r *renamer) named(t *typed.Named) typed.Type {
	if !t.Name.Abstract {
		return nil
	}
	if alias, ok := r.given[t.Name.ID].(link.TypeAlias); ok {
		opened := alias.Def.Open(r.Context, r.TypeArgs(t.Args))
		r.Floating = append(r.Floating, opened.Exists...)
		return opened.Type
	}
	name := r.typeName(t.Name)
	if name == t.Name && len(t.Args) == 0 {
		return nil
	}
	// An abstract type may ignore its type arguments, so sizes hidden in those stay hidden.
	mark := len(r.Floating)
	renamed := &typed.Named{Name: name, Args: r.TypeArgs(t.Args)}
	hidden := r.Floating[mark:]
	r.Floating = r.Floating[:mark]
	return subst.Sizes(renamed, hidden, slices.Repeat([]typed.Exp{subst.AnySize()}, len(hidden)))
}

// use renames a module's value where a size mentions it.
func (r *renamer) use(e typed.Exp) typed.Exp {
	use, ok := e.(*typed.Var)
	if !ok {
		return nil
	}
	if _, global := r.origins[use.Binding.ID]; !global {
		return nil
	}
	copied := *r.Use(use)
	if alias, ok := r.given[use.Binding.ID].(link.ValueAlias); ok {
		copied.Binding = alias.Spec
		return subst.Implement(&copied, alias.Target)
	}
	copied.Binding = r.value(use.Binding)
	return &copied
}

// local gives the named parameter of a function type its new type.
func (r *renamer) local(b *typed.Binding) *typed.Binding {
	if _, isPrim := b.Type.(typed.Prim); isPrim || b.Kind != typed.Local {
		return b
	}
	if r.values[b] == nil {
		copied := *b
		copied.ID, copied.Type = r.NextID(), r.Result(typed.Result{Type: b.Type}).Type
		r.values[b] = &copied
	}
	return r.values[b]
}

func (r *renamer) value(b *typed.Binding) *typed.Binding {
	if known := r.values[b]; known != nil {
		return known
	}
	copied := *b
	scheme := r.Result(typed.Result{Type: b.Type})
	scope.Require(r.gauge.Check(r.at, scheme.Type))
	copied.Type = scheme.Type
	// The sizes that an abstract type hid must now come from somewhere: from the
	// caller of a function, or from a constant itself.
	for _, size := range scheme.Exists {
		if subst.IsDimension(scheme.Type, size) {
			size.Kind = typed.Unknown
		}
		copied.SizeParams = append(slices.Clip(copied.SizeParams), size)
	}
	if r.onValue != nil && r.origins[b.ID].Owner == r.renewed {
		r.onValue(b)
	}
	alias, given := r.given[b.ID].(link.ValueAlias)
	if given && len(copied.TypeParams)+len(copied.SizeParams)+len(alias.Target.TypeArgs)+len(alias.Target.SizeArgs) == 0 {
		// It stays the very same name, so that it is the same size too.
		target := alias.Target.Binding
		copied.ID, copied.Kind, copied.Name = target.ID, target.Kind, target.Name
	} else {
		copied.ID = r.id(b.ID)
	}
	r.values[b] = b
	if copied.ID != b.ID || copied.Type != b.Type {
		copied.Def = nil
		r.values[b] = &copied
	}
	return r.values[b]
}

func (r *renamer) module(m *scope.Module) *scope.Module {
	if known := r.modules[m]; known != nil {
		return known
	}
	if r.members += len(m.Terms) + len(m.Types) + len(m.Sigs); r.members > limits.Members {
		scope.Failf(r.at, "this makes a module with more than %d members, counting those of the modules in it", limits.Members)
	}
	copied := &scope.Module{
		Terms: make(map[string]scope.Term, len(m.Terms)), Types: map[string]*scope.TypeDef{}, Sigs: map[string]*scope.Sig{},
		Incomplete: m.Incomplete,
	}
	r.modules[m] = copied
	if f := m.Functor; f != nil {
		copied.Functor = &scope.Functor{ID: r.id(f.ID), Param: r.sig(f.Param), Result: r.sig(f.Result)}
	}
	for _, name := range sortedKeys(m.Types) {
		copied.Types[name] = r.typeDef(m.Types[name])
	}
	for _, name := range sortedKeys(m.Terms) {
		if term := m.Terms[name]; term.IsDeferred() && r.trusted {
			copied.Terms[name] = r.later(func() scope.Term { return r.term(term) })
		} else {
			copied.Terms[name] = r.term(term)
		}
	}
	for _, name := range sortedKeys(m.Sigs) {
		copied.Sigs[name] = r.sig(m.Sigs[name])
	}
	return copied
}

func (r *renamer) term(term scope.Term) scope.Term {
	if term = term.Force(); term.Value != nil {
		term.Value = r.value(term.Value)
	} else if term.Module != nil {
		term.Module = r.module(term.Module)
	}
	return term
}

func (r *renamer) typeDef(def *scope.TypeDef) *scope.TypeDef {
	if def == nil {
		return nil
	}
	result := r.Result(def.Result)
	scope.Require(r.gauge.Check(r.at, result.Type))
	lifted := def.Lifted
	if len(result.Exists) > 0 { // a refinement may hide sizes in a type that was not lifted
		lifted = max(lifted, typed.SizeLifted)
	}
	return &scope.TypeDef{Params: def.Params, Lifted: lifted, Result: result, Doc: def.Doc}
}

// sig copies a module type inside the module, keeping its own placeholders.
func (r *renamer) sig(sig *scope.Sig) *scope.Sig {
	if sig == nil {
		return nil
	}
	return &scope.Sig{Binder: sig.Binder, Abstract: sig.Abstract, Module: r.module(sig.Module)}
}

func sortedKeys[T any](members map[string]T) []string {
	keys := slices.AppendSeq(make([]string, 0, len(members)), maps.Keys(members))
	slices.Sort(keys)
	return keys
}
