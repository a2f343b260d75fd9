package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/link"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/sizes"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// matching finds what the placeholders of a module type stand for in a module.
type matching struct {
	*checker
	span    diag.Span
	sources map[int]link.Source // by placeholder
	// known puts what has been found so far in place of the placeholders.
	known *renamer

	values   []pair[*typed.Binding]
	types    []pair[*scope.TypeDef]
	functors []pair[*scope.Functor]
}

// pair is a requirement of the module type, and the member that has to meet it.
type pair[T any] struct {
	path, name   string
	wanted, have T
}

func (c *checker) newMatching(span diag.Span) *matching {
	match := &matching{checker: c, span: span, sources: map[int]link.Source{}}
	match.known = c.newRenamer(match.sources, nil, nil)
	return match
}

func (c *checker) match(m *scope.Module, sig *scope.Sig, span diag.Span) *matching {
	match := c.newMatching(span)
	match.pairUp("", sig.Module, m)
	for _, abstract := range sig.Abstract {
		match.abstractType(abstract, m)
	}
	// The type of a value may mention earlier ones, which have smaller IDs.
	slices.SortFunc(match.values, func(a, b pair[*typed.Binding]) int { return cmp.Compare(a.wanted.ID, b.wanted.ID) })
	ok := true
	for _, value := range match.values {
		ok = c.attempt(func() { match.value(value) }) && ok
	}
	if !ok {
		scope.Abandon()
	}
	for _, t := range match.types {
		match.manifestType(t)
	}
	for _, functor := range match.functors {
		match.functor(functor)
	}
	return match
}

// member finds a required member in one name space of a module.
func member[T comparable](m *matching, module *scope.Module, members map[string]T, what, path, name string) T {
	var broken T
	found, ok := members[name]
	if !ok && !module.Incomplete {
		scope.Fail(scope.Suggest(diag.Errorf(m.span, "the module lacks the %s `%s%s`, which its module type requires", what, path, name), name, maps.Keys(members)))
	}
	if found == broken {
		scope.Abandon()
	}
	return found
}

func (m *matching) term(module *scope.Module, what, path, name string) scope.Term {
	term := member(m, module, module.Terms, what, path, name).Force()
	if term == (scope.Term{}) {
		scope.Abandon()
	}
	return term
}

func (m *matching) pairUp(path string, wanted, have *scope.Module) {
	if (wanted.Functor == nil) != (have.Functor == nil) {
		name, is, should := "the module", "is", "is not"
		if path != "" {
			name = "`" + strings.TrimSuffix(path, ".") + "`"
		}
		if have.Functor == nil {
			is, should = should, is
		}
		scope.Failf(m.span, "%s %s parametric, but its module type requires one that %s", name, is, should)
	}
	if wanted.Functor != nil {
		m.functors = append(m.functors, pair[*scope.Functor]{path, "", wanted.Functor, have.Functor})
	}
	if wanted.Incomplete {
		scope.Abandon()
	}
	for _, name := range sortedKeys(wanted.Types) {
		m.types = append(m.types, pair[*scope.TypeDef]{path, name, member(m, wanted, wanted.Types, "type", path, name), member(m, have, have.Types, "type", path, name)})
	}
	for _, name := range sortedKeys(wanted.Terms) {
		spec, what := m.term(wanted, "name", path, name), "value"
		if spec.Module != nil {
			what = "module"
		}
		switch term := m.term(have, what, path, name); {
		case (spec.Module == nil) != (term.Module == nil):
			scope.Failf(m.span, "`%s%s` is not a %s, as the module type requires", path, name, what)
		case spec.Module != nil:
			m.pairUp(path+name+".", spec.Module, term.Module)
		default:
			m.values = append(m.values, pair[*typed.Binding]{path, name, spec.Value, term.Value})
		}
	}
}

func (m *matching) abstractType(abstract scope.Abstract, module *scope.Module) {
	path, last := "", len(abstract.Path)-1
	for _, name := range abstract.Path[:last] {
		if module = m.term(module, "module", path, name).Module; module == nil {
			scope.Failf(m.span, "`%s%s` is not a module, as the module type requires", path, name)
		}
		path += name + "."
	}
	def := member(m, module, module.Types, "type", path, abstract.Path[last])
	name := path + abstract.Path[last]
	fail := func() *diag.Diagnostic {
		return diag.Errorf(m.span, "the module has `%s = %s`, but its module type requires `%s`",
			showHeading(name, def.Lifted, def.Params), typed.TypeString(def.Result.Type), showHeading(name, abstract.Name.Lifted, abstract.Params))
	}
	if !acceptsParams(abstract.Params, def) {
		scope.Fail(fail().Notef(diag.Span{}, "their parameters differ"))
	}
	if def.Lifted > abstract.Name.Lifted {
		scope.Fail(fail().Notef(diag.Span{}, "a lifted type cannot pass for one that is less so"))
	}
	for _, param := range def.Params {
		if param.Size != nil && !subst.IsDimension(def.Result.Type, param.Size) {
			scope.Fail(fail().Notef(diag.Span{}, "the size `%s` of an abstract type must by itself be the size of an array in it", param.Size.Name).
				Hintf("add an array that takes no space: `([%s](), ...)`", param.Size.Name))
		}
	}
	m.sources[abstract.Name.ID] = link.TypeAlias{Def: def}
}

// acceptsParams reports whether def takes every argument that the wanted parameters do.
func acceptsParams(wanted []scope.Param, def *scope.TypeDef) bool {
	return slices.EqualFunc(wanted, def.Params, func(a, b scope.Param) bool {
		if a.Size != nil || b.Size != nil {
			return a.Size != nil && b.Size != nil
		}
		return a.Type.Lifted <= b.Type.Lifted || !subst.InArray(def.Result.Type, b.Type)
	})
}

func (m *matching) manifestType(t pair[*scope.TypeDef]) {
	wanted := m.known.typeDef(t.wanted)
	if !acceptsParams(wanted.Params, t.have) || !sizes.SameType(m.Context, wanted.Result, t.have.Open(m.Context, scope.Args(wanted.Params))) {
		has, needs := showHeading(t.path+t.name, t.have.Lifted, t.have.Params), showHeading(t.path+t.name, wanted.Lifted, wanted.Params)
		left, right := typed.Contrast(t.have.Result.Type, wanted.Result.Type)
		if has != needs { // which says enough
			left, right = typed.TypeString(t.have.Result.Type), typed.TypeString(wanted.Result.Type)
		}
		scope.Fail(mismatch(m.span, "the module has", has+" = "+left, "its module type", needs+" = "+right))
	}
}

func (m *matching) value(v pair[*typed.Binding]) {
	wanted := m.known.Result(typed.Result{Type: v.wanted.Type})
	for _, size := range v.wanted.SizeParams {
		if size.Invented {
			wanted.Exists = append(wanted.Exists, size)
		}
	}
	target := sizes.Implement(m.Context, wanted, v.have, func() *diag.Diagnostic {
		span := m.span
		if v.have.Span.File == span.File && v.have.Def != nil {
			span = v.have.Span
		}
		has, needs := typed.Contrast(v.have.Type, wanted.Type)
		return mismatch(span, "`"+v.path+v.name+"` has type", has, "the module type", needs).Notef(v.wanted.Span, "it is required here")
	})
	m.sources[v.wanted.ID] = link.ValueAlias{Spec: v.wanted, Target: target}
}

// mismatch never gives one text for both sides.
func mismatch(span diag.Span, subject, has, authority, needs string) *diag.Diagnostic {
	if has == needs {
		return diag.Errorf(span, "%s `%s`, which differs from what %s requires in a size that is too long to show", subject, has, authority)
	}
	return typed.NotePrimes(diag.Errorf(span, "%s `%s`, but %s requires `%s`", subject, has, authority, needs))
}

// functor adapts a parametric module to the wanted type, by checking the module
// that takes the wanted parameter, applies it, and has the wanted result.
func (m *matching) functor(f pair[*scope.Functor]) {
	wantedParam, wantedResult := m.known.sig(f.wanted.Param), m.known.sig(f.wanted.Result)
	outer := m.place
	m.binder, m.prefix = m.newBinder(), ""
	adapter := &link.Functor{Param: m.binder, Body: m.binder}
	r := m.newRenamer(nil, wantedParam.Binder, func(old, _ int) link.Source { return link.Parameter{Key: old} })
	result := m.apply(f.have, r.module(wantedParam.Module), m.span)
	adapter.Results = m.match(result, r.sig(wantedResult), m.span).sources
	m.place = outer
	m.sources[f.wanted.ID] = adapter
}

// showType writes a type declaration. The definition may be nil.
func showHeading(name string, lifted typed.Lifted, params []scope.Param) string {
	text := typeKeywords[lifted] + " " + name
	for _, param := range params {
		if param.Size != nil {
			text += " [" + param.Size.Name + "]"
		} else {
			text += " " + [...]string{"'", "'~", "'^"}[param.Type.Lifted] + param.Type.Name
		}
	}
	return text
}
