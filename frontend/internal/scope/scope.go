package scope

import (
	"iter"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
)

// Scope is the names that are visible at some point, innermost first.
type Scope struct {
	*Module
	Outer *Scope
}

// Nest returns an empty scope inside s.
func (s *Scope) Nest() *Scope { return &Scope{Module: NewModule(), Outer: s} }

// Open returns a scope inside s with the members of m. It must not be added to.
func (s *Scope) Open(m *Module) *Scope { return &Scope{Module: m, Outer: s} }

// Has reports whether name is a value or module in s.
func (s *Scope) Has(name string) bool {
	for ; s != nil; s = s.Outer {
		if _, ok := s.Terms[name]; ok {
			return true
		}
	}
	return false
}

// find looks a name up in one name space. Owner is the module that s stands for, or "".
func find[T comparable](s *Scope, space func(*Module) map[string]T, what, owner string, name syntax.Ident) T {
	var broken T
	incomplete := false
	for level := s; level != nil; level = level.Outer {
		if found, ok := space(level.Module)[name.Name]; ok {
			if found == broken {
				Abandon()
			}
			return found
		}
		incomplete = incomplete || level.Incomplete
	}
	if incomplete {
		Abandon()
	}
	problem := diag.Errorf(name.Span, "unknown %s `%s`", what, name.Name)
	if owner != "" {
		problem = diag.Errorf(name.Span, "module `%s` has no %s `%s`", owner, what, name.Name)
	}
	var visible []string
	for level := s; level != nil; level = level.Outer {
		visible = slices.AppendSeq(visible, maps.Keys(space(level.Module)))
	}
	Fail(Suggest(problem, name.Name, slices.Values(visible)))
	return broken
}

// longestSuggestion bounds the work of a comparison, which is quadratic.
const longestSuggestion = 100

// Suggest gives problem a hint if one of the candidates is spelt nearly like name.
func Suggest(problem *diag.Diagnostic, name string, candidates iter.Seq[string]) *diag.Diagnostic {
	// Two edits cover swapped letters, but turn any very short name into any other.
	best, least := "", min(len(name)/2, max(2, len(name)/4))
	for candidate := range candidates {
		if len(name) > longestSuggestion || max(len(name)-len(candidate), len(candidate)-len(name)) > least {
			continue
		}
		distance := levenshtein.ComputeDistance(name, candidate)
		if distance < least || distance == least && (best == "" || candidate < best) {
			best, least = candidate, distance
		}
	}
	if best != "" && best != name {
		problem.Hintf("did you mean `%s`?", best)
	}
	return problem
}

func terms(m *Module) map[string]Term     { return m.Terms }
func types(m *Module) map[string]*TypeDef { return m.Types }
func sigs(m *Module) map[string]*Sig      { return m.Sigs }

func (s *Scope) term(what, owner string, name syntax.Ident) Term {
	term := find(s, terms, what, owner, name).Force()
	if term == (Term{}) {
		Abandon()
	}
	return term
}

// members returns the scope of the members of m, which was written as name.
func members(m *Module, name syntax.Ident) *Scope {
	if m == nil {
		Failf(name.Span, "`%s` is a value, not a module", name.Name)
	}
	if m.Functor != nil {
		Fail(diag.Errorf(name.Span, "`%s` is a parametric module, so it has no members", name.Name).
			Hintf("apply it first: `module m = %s ...`", name.Name))
	}
	return &Scope{Module: m}
}

// enter follows the qualifiers of a name.
func (s *Scope) enter(quals []syntax.Ident) (inner *Scope, owner string) {
	for _, qual := range quals {
		s, owner = members(s.term("module", owner, qual).Module, qual), qual.Name
	}
	return s, owner
}

// Type looks up a type.
func (s *Scope) Type(name syntax.QualName) *TypeDef {
	inner, owner := s.enter(name.Quals)
	return find(inner, types, "type", owner, name.Name)
}

// Sig looks up a module type.
func (s *Scope) Sig(name syntax.QualName) *Sig {
	inner, owner := s.enter(name.Quals)
	return find(inner, sigs, "module type", owner, name.Name)
}

// NamedModule looks up a module, which may be parametric.
func (s *Scope) NamedModule(name syntax.QualName) *Module {
	inner, owner := s.enter(name.Quals)
	m := inner.term("module", owner, name.Name).Module
	if m == nil {
		Failf(name.Span, "`%s` is a value, not a module", name)
	}
	return m
}

// Structure looks up a module that has members.
func (s *Scope) Structure(name syntax.QualName) *Module {
	return members(s.NamedModule(name), name.Name).Module
}

// Value looks up a.b.c, in which modules lead to a value and the rest are fields
// of that value. It returns the value, its own identifier, and the fields.
func (s *Scope) Value(name syntax.QualName) (value Term, at syntax.Ident, fields []syntax.Ident) {
	owner := ""
	for i, qual := range name.Quals {
		term := s.term("name", owner, qual)
		if term.Value != nil {
			return term, qual, append(slices.Clone(name.Quals[i+1:]), name.Name)
		}
		s, owner = members(term.Module, qual), qual.Name
	}
	value = s.term("name", owner, name.Name)
	if value.Value == nil {
		Failf(name.Span, "`%s` is a module, not a value", name)
	}
	return value, name.Name, nil
}
