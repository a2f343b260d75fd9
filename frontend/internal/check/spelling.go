package check

import (
	"strings"

	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// A speller finds the abbreviations that a well-formed annotation uses, which the
// semantic types have lost. Types that come out of a parametric or constrained
// module keep their own name, but not those of their parts.
type speller struct {
	find func(*syntax.NamedType) *scope.TypeDef
	// arguments are the type parameters of the abbreviation that is being read.
	arguments map[string]*typed.Spelling
}

func spellerIn(visible *scope.Scope) speller {
	return speller{find: func(t *syntax.NamedType) *scope.TypeDef { return visible.Type(t.Name) }}
}

// spellLater returns the Spell function of an abbreviation. Later declarations may shadow
// the names in its definition, so those are looked up now.
func spellLater(visible *scope.Scope, params []syntax.TypeParam, t syntax.Type) func(map[string]*typed.Spelling) *typed.Spelling {
	found, placeholders := map[*syntax.NamedType]*scope.TypeDef{}, map[string]*typed.Spelling{}
	for _, param := range params {
		if !param.IsSize {
			placeholders[param.Name.Name] = &typed.Spelling{}
		}
	}
	plain := speller{arguments: placeholders, find: func(t *syntax.NamedType) *scope.TypeDef {
		found[t] = visible.Type(t.Name)
		return found[t]
	}}.typ(t)
	return func(arguments map[string]*typed.Spelling) *typed.Spelling {
		if len(arguments) == 0 {
			return plain
		}
		return speller{func(t *syntax.NamedType) *scope.TypeDef { return found[t] }, arguments}.typ(t)
	}
}

func (s speller) pattern(p syntax.Pat) *typed.Spelling {
	spelling := &typed.Spelling{Parts: map[string]*typed.Spelling{}}
	switch p := p.(type) { // partial
	case *syntax.ParensPat:
		return s.pattern(p.Pat)
	case *syntax.AttrPat:
		return s.pattern(p.Pat)
	case *syntax.AscribePat:
		return s.typ(p.Type)
	case *syntax.TuplePat:
		for i, part := range p.Elems {
			spelling.Parts[typed.ComponentKey("", i)] = s.pattern(part)
		}
	case *syntax.RecordPat:
		for _, field := range p.Fields {
			spelling.Parts[field.Name.Name] = s.pattern(field.Pat)
		}
	}
	return spelling
}

func (s speller) typ(t syntax.Type) *typed.Spelling {
	parts := map[string]*typed.Spelling{}
	switch t := t.(type) {
	case *syntax.NamedType:
		return s.named(t)
	case *syntax.ParensType:
		return s.typ(t.Type)
	case *syntax.UniqueType:
		return s.typ(t.Type)
	case *syntax.ExistsType:
		return s.typ(t.Type)
	case *syntax.ArrayType:
		parts[typed.RowKey] = s.typ(t.Elem)
	case *syntax.TupleType:
		for i, part := range t.Elems {
			parts[typed.ComponentKey("", i)] = s.typ(part)
		}
	case *syntax.RecordType:
		for _, field := range t.Fields {
			parts[field.Name.Name] = s.typ(field.Type)
		}
	case *syntax.SumType:
		for _, c := range t.Constructors {
			for i, part := range c.Payload {
				parts[typed.ComponentKey(c.Name.Name, i)] = s.typ(part)
			}
		}
	case *syntax.FuncType:
		parts[typed.ParamKey], parts[typed.ResultKey] = s.typ(t.Param), s.typ(t.Result)
	case nil:
	}
	return &typed.Spelling{Parts: parts}
}

func (s speller) named(t *syntax.NamedType) *typed.Spelling {
	name := t.Name.String()
	if argument, ok := s.arguments[name]; ok {
		return argument
	}
	def, arguments := s.find(t), map[string]*typed.Spelling{}
	for i, arg := range t.Args {
		if arg.Type != nil {
			spelled := s.typ(arg.Type)
			text := spelled.Name
			if text == "" {
				text = s.text(arg.Type)
			}
			if text[0] == '[' || text[0] != '(' && text[0] != '{' && strings.Contains(text, " ") {
				text = "(" + text + ")"
			}
			arguments[def.Params[i].Type.Name], name = spelled, name+" "+text
		}
	}
	spelling := &typed.Spelling{Name: name, Doc: def.Doc}
	if def.Spell != nil {
		spelling.Parts = def.Spell(arguments).Parts
	}
	return spelling
}

// text writes t without its sizes and stars.
func (s speller) text(t syntax.Type) string {
	var parts []string
	switch t := t.(type) {
	case *syntax.NamedType:
		if name := s.named(t).Name; name != "" {
			return name
		}
	case *syntax.ParensType:
		return s.text(t.Type)
	case *syntax.UniqueType:
		return s.text(t.Type)
	case *syntax.ExistsType:
		return s.text(t.Type)
	case *syntax.ArrayType:
		return "[]" + s.text(t.Elem)
	case *syntax.TupleType:
		for _, part := range t.Elems {
			parts = append(parts, s.text(part))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	case *syntax.RecordType:
		for _, field := range t.Fields {
			parts = append(parts, field.Name.Name+": "+s.text(field.Type))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case *syntax.SumType, *syntax.FuncType:
	}
	return strings.Join(strings.Fields(t.Pos().Source()), " ")
}
