package check

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/infer"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/link"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/sizes"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// body is a module or module type that is being put together.
type body struct {
	visible  *scope.Scope
	exported *scope.Module
	defined  map[definedName]diag.Span
}

type definedName struct{ space, name string }

func newBody(outer *scope.Scope) *body {
	return &body{visible: outer.Nest(), exported: scope.NewModule(), defined: map[definedName]diag.Span{}}
}

// targets lists the modules that a declaration adds to.
func (b *body) targets(local bool) []*scope.Module {
	if local {
		return []*scope.Module{b.visible.Module}
	}
	return []*scope.Module{b.visible.Module, b.exported}
}

// claim reports a name that b defines for the second time.
func (c *checker) claim(b *body, space string, name syntax.Ident) {
	key := definedName{space, name.Name}
	if first, taken := b.defined[key]; taken {
		c.Diagnostics.Add(diag.Errorf(name.Span, "duplicate definition of the %s `%s`", space, name.Name).Notef(first, "it is first defined here"))
		return
	}
	b.defined[key] = name.Span
}

// freeze keeps a new name that may shadow another from the declarations before
// it, where those have been deferred.
func (c *checker) freeze(b *body, mayShadow bool) {
	if c.trusted && mayShadow {
		b.visible = b.visible.Nest()
	}
}

// The define functions bind a name to the result of check, or mark it as broken.

func (c *checker) defineTerm(b *body, local bool, name syntax.Ident, check func(*scope.Scope) scope.Term) {
	var term scope.Term
	visible := b.visible
	if c.trusted {
		term = c.later(func() scope.Term { return check(visible) })
		c.freeze(b, visible.Has(name.Name))
	} else {
		if !local {
			c.claim(b, "name", name)
		}
		c.attempt(func() { term = check(visible) })
	}
	for _, m := range b.targets(local) {
		m.Terms[name.Name] = term
	}
}

func (c *checker) defineType(b *body, local bool, name syntax.Ident, doc string, check func() *scope.TypeDef) {
	var def *scope.TypeDef
	if !local {
		c.claim(b, "type", name)
	}
	c.attempt(func() {
		def = check()
		def.Doc = doc
	})
	c.freeze(b, true)
	for _, m := range b.targets(local) {
		m.Types[name.Name] = def
	}
}

func (c *checker) include(b *body, local bool, check func() *scope.Module) {
	included := &scope.Module{Incomplete: true}
	c.attempt(func() { included = check() })
	c.freeze(b, true)
	for _, m := range b.targets(local) {
		m.Include(included)
	}
}

func (c *checker) declarations(outer *scope.Scope, decs []syntax.Dec) *scope.Module {
	b := newBody(outer)
	for _, dec := range decs {
		c.declaration(b, false, dec)
	}
	return b.exported
}

func (c *checker) declaration(b *body, local bool, dec syntax.Dec) {
	switch dec := dec.(type) {
	case *syntax.ValDec:
		c.defineTerm(b, local, dec.Name, func(visible *scope.Scope) scope.Term { return scope.Term{Value: c.value(visible, dec)} })
	case *syntax.TypeDec:
		c.defineType(b, local, dec.Name, dec.Doc, func() *scope.TypeDef { return c.abbreviation(b.visible, dec.Name, dec.Lift, dec.Params, dec.Type) })
	case *syntax.ModuleDec:
		c.defineTerm(b, local, dec.Name, func(visible *scope.Scope) scope.Term {
			c.prefix, c.at = c.prefix+dec.Name.Name+".", dec.Name.Span
			return scope.Term{Module: c.parametric(visible, dec.Name.Span, dec.Params, dec.Sig, dec.Body)}
		})
	case *syntax.SigDec:
		var sig *scope.Sig
		if !local {
			c.claim(b, "module type", dec.Name)
		}
		c.attempt(func() { sig = c.sig(b.visible, dec.Sig) })
		c.freeze(b, true)
		for _, m := range b.targets(local) {
			m.Sigs[dec.Name.Name] = sig
		}
	case *syntax.OpenDec:
		c.include(b, local, func() *scope.Module {
			m := c.module(b.visible, dec.Module)
			if m.Functor != nil {
				scope.Fail(diag.Errorf(dec.Module.Pos(), "a parametric module cannot be opened").Hintf("apply it first"))
			}
			return m
		})
	case *syntax.ImportDec:
		c.include(b, true, func() *scope.Module { return c.module(b.visible, dec.Import) })
	case *syntax.LocalDec:
		c.declaration(b, true, dec.Dec)
	}
}

func (c *checker) value(visible *scope.Scope, dec *syntax.ValDec) *typed.Binding {
	dec.Finish()
	if dec.Entry && c.nested {
		scope.Fail(diag.Errorf(dec.Name.Span, "entry points cannot be declared inside modules").
			Hintf("use `def` here, and `entry %s = %s%s` at the top level", dec.Name.Name, c.prefix, dec.Name.Name))
	}
	def := sizes.Def(c.Context, func() (*typed.Def, *infer.Facts) { return infer.Def(c.Context, visible, dec) })
	scope.Require(limits.CheckSizes(dec.Name.Span, def.Binding.Type))
	c.introduce(def.Binding.ID, link.Defined{Def: def})
	for _, size := range def.Result.Exists {
		if size.Def == def {
			c.introduce(size.ID, link.HiddenSize{Size: size})
		}
	}
	def.Entry = c.file == c.input.Root && !c.nested && (dec.Entry || dec.Name.Name == "main" || slices.Contains(c.input.Entries, dec.Name.Name))
	if !c.trusted && c.input.Inspect != nil {
		c.Diagnostics = append(c.Diagnostics, c.input.Inspect(def)...)
	}
	if def.Entry {
		c.attempt(func() { c.entries = append(c.entries, c.entryPoint(visible, dec, def)) })
	}
	return def.Binding
}

// typeUnder checks a type outside of any definition, under its parameters.
func (c *checker) typeUnder(visible *scope.Scope, params []syntax.TypeParam, t syntax.Type) *scope.TypeDef {
	declared, annotation, facts := infer.Type(c.Context, visible, params, t)
	if annotation == nil {
		return &scope.TypeDef{Params: declared}
	}
	return &scope.TypeDef{Params: declared, Lifted: annotation.Lifted, Result: sizes.Type(c.Context, annotation, facts)}
}

func requireSizesUsed(def *scope.TypeDef) {
	for _, param := range def.Params {
		if param.Size != nil && !subst.Mentions(def.Result.Type, param.Size) {
			scope.Failf(param.Size.Span, "the size parameter `%s` is unused in the type", param.Size.Name)
		}
	}
}

var typeKeywords = [...]string{typed.Unlifted: "type", typed.SizeLifted: "type~", typed.FullyLifted: "type^"}

func (c *checker) abbreviation(visible *scope.Scope, name syntax.Ident, lift syntax.Liftedness, params []syntax.TypeParam, t syntax.Type) *scope.TypeDef {
	def := c.typeUnder(visible, params, t)
	scope.Require(limits.CheckSizes(name.Span, def.Result.Type))
	requireSizesUsed(def)
	for _, size := range def.Result.Exists {
		if !subst.IsDimension(def.Result.Type, size) {
			scope.Fail(diag.Errorf(size.Span, "this anonymous size is not the size of any array that a `%s` holds", name.Name).
				Hintf("give the type a size parameter for it"))
		}
		def.Lifted = max(def.Lifted, typed.SizeLifted)
	}
	if def.Lifted > typed.Lifted(lift) {
		c.Diagnostics.Add(diag.Errorf(name.Span, "`%s` is declared with `%s`, but its definition %s", name.Name, typeKeywords[lift], infer.Danger(def.Lifted)).
			Hintf("declare it with `%s`", typeKeywords[def.Lifted]))
		scope.Abandon()
	}
	def.Lifted = typed.Lifted(lift)
	def.Spell = spellLater(visible, params, t)
	return def
}
