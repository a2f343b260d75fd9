package infer

import (
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// binders is the names that one construct has bound so far, which must differ.
type binders map[string]diag.Span

func (seen binders) add(name syntax.Ident) {
	if earlier, taken := seen[name.Name]; taken {
		scope.Fail(diag.Errorf(name.Span, "`%s` is bound twice", name.Name).Notef(earlier, "it is also bound here"))
	}
	seen[name.Name] = name.Span
}

// parameters checks and binds parameters. Each can use the earlier ones in sizes.
func (in *inferrer) parameters(params []syntax.Pat, seen binders) []typed.Pattern {
	patterns := make([]typed.Pattern, len(params))
	for i, param := range params {
		patterns[i] = in.pattern(param, seen)
		typed.EachName(patterns[i], in.bind)
	}
	return patterns
}

// destructure checks a pattern against the value that it takes apart, and binds its names.
func (in *inferrer) destructure(p syntax.Pat, value typed.Type, span diag.Span, seen binders) typed.Pattern {
	pattern := in.pattern(p, seen)
	in.expect(span, pattern.Info().Type, value, "the value matched by this pattern")
	typed.EachName(pattern, in.bind)
	return pattern
}

func (in *inferrer) pattern(p syntax.Pat, seen binders) typed.Pattern {
	node := typed.PatternNode{Span: p.Pos()}
	switch p := p.(type) {
	case *syntax.NamePat:
		seen.add(p.Name)
		node.Type = in.fresh(p.Span)
		return &typed.NamePattern{PatternNode: node, Binding: in.NewBinding(p.Name.Name, typed.Local, p.Span, node.Type)}
	case *syntax.WildPat:
		node.Type = in.fresh(p.Span)
		return &typed.Wildcard{PatternNode: node}
	case *syntax.ParensPat:
		return in.pattern(p.Pat, seen)
	case *syntax.AttrPat:
		return in.pattern(p.Pat, seen)
	case *syntax.TuplePat:
		fields := make([]syntax.FieldPat, len(p.Elems))
		for i, elem := range p.Elems {
			fields[i] = syntax.FieldPat{Name: syntax.Ident{Name: strconv.Itoa(i)}, Pat: elem}
		}
		return in.recordPattern(node, fields, seen)
	case *syntax.RecordPat:
		fields := slices.Clone(p.Fields)
		slices.SortStableFunc(fields, func(a, b syntax.FieldPat) int { return typed.CompareFields(a.Name.Name, b.Name.Name) })
		return in.recordPattern(node, fields, seen)
	case *syntax.AscribePat:
		annotation := in.annotation(p.Type)
		inner := in.pattern(p.Pat, seen)
		in.expect(p.Pat.Pos(), annotation.Result.Type, inner.Info().Type, "this pattern")
		inner.Info().Annotated = true
		in.Patterns[inner] = slices.Insert(in.Patterns[inner], 0, annotation)
		return inner
	case *syntax.LitPat:
		value := in.number(p.Span, p.Lit, p.Negative)
		if value == nil {
			value = in.exp(p.Lit)
		}
		node.Type = value.Info().Type
		return &typed.LiteralPattern{PatternNode: node, Value: value}
	case *syntax.ConstructPat:
		pattern := &typed.ConstructPattern{PatternNode: node, Name: p.Name.Name}
		var payload []typed.Type
		for _, arg := range p.Args {
			part := in.pattern(arg, seen)
			pattern.Payload, payload = append(pattern.Payload, part), append(payload, part.Info().Type)
		}
		pattern.Type = in.sumWith(p.Span, p.Name.Name, payload)
		return pattern
	}
	panic("infer: unknown pattern")
}

// recordPattern checks a pattern whose fields are in order.
func (in *inferrer) recordPattern(node typed.PatternNode, fields []syntax.FieldPat, seen binders) typed.Pattern {
	record := &typed.Record{}
	pattern := &typed.RecordPattern{PatternNode: node}
	for i, field := range fields {
		if i > 0 && fields[i-1].Name.Name == field.Name.Name {
			duplicateField(field.Name)
		}
		inner := in.pattern(field.Pat, seen)
		pattern.Fields = append(pattern.Fields, inner)
		record.Fields = append(record.Fields, typed.Field{Name: field.Name.Name, Type: inner.Info().Type})
	}
	pattern.Type = record
	return pattern
}

// sumWith is some sum type that has the given constructor.
func (in *inferrer) sumWith(span diag.Span, name string, payload []typed.Type) typed.Type {
	v := in.newVariable(span)
	v.cases = []typed.Case{{Name: name, Payload: payload}}
	return &v.named
}

// patternValue is the expression that a loop without an initial value starts from.
func patternValue(p syntax.Pat) syntax.Exp {
	switch p := p.(type) {
	case *syntax.NamePat:
		return variableNamed(p.Name)
	case *syntax.ParensPat:
		return patternValue(p.Pat)
	case *syntax.AttrPat:
		return patternValue(p.Pat)
	case *syntax.AscribePat:
		return patternValue(p.Pat)
	case *syntax.TuplePat:
		tuple := &syntax.Tuple{Span: p.Span}
		for _, elem := range p.Elems {
			tuple.Elems = append(tuple.Elems, patternValue(elem))
		}
		return tuple
	case *syntax.RecordPat:
		record := &syntax.Record{Span: p.Span}
		for _, field := range p.Fields {
			record.Fields = append(record.Fields, syntax.FieldInit{Name: field.Name, Value: patternValue(field.Pat)})
		}
		return record
	case *syntax.ConstructPat:
		construct := &syntax.Construct{Span: p.Span, Name: p.Name}
		for _, arg := range p.Args {
			construct.Args = append(construct.Args, patternValue(arg))
		}
		return construct
	case *syntax.WildPat, *syntax.LitPat:
	}
	scope.Fail(diag.Errorf(p.Pos(), "this pattern names no variable for the loop to start from").Hintf("give the initial value: `loop pattern = value ...`"))
	return nil
}

func variableNamed(name syntax.Ident) syntax.Exp {
	return &syntax.Var{Span: name.Span, Name: syntax.QualName{Span: name.Span, Name: name}}
}
