package infer

import (
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

var (
	arrayElement = limit{most: typed.Unlifted, role: "an array element"}
	branchResult = limit{most: typed.SizeLifted, role: "the result of a branch"}
	loopState    = limit{most: typed.SizeLifted, role: "the parameter of a loop"}
)

func at(span diag.Span, t typed.Type) typed.Node { return typed.Node{Span: span, Type: t} }

func typeOf(e typed.Exp) typed.Type { return e.Info().Type }

func arrayOf(elem typed.Type) typed.Type { return &typed.Array{Elem: elem} }

// typedAs checks an expression that must have a certain type. It may be nil.
func (in *inferrer) typedAs(e syntax.Exp, expected typed.Type, what string) typed.Exp {
	if e == nil {
		return nil
	}
	checked := in.exp(e)
	in.expect(resultSpan(e), expected, typeOf(checked), what)
	return checked
}

func (in *inferrer) bareExp(e syntax.Exp) typed.Exp {
	span := e.Pos()
	switch e := e.(type) {
	case *syntax.IntLit, *syntax.FloatLit:
		return in.number(span, e, false)
	case *syntax.BoolLit:
		return &typed.BoolLit{Node: at(span, typed.Bool), Value: e.Value}
	case *syntax.StringLit:
		return &typed.StringLit{Node: at(span, &typed.Array{Size: subst.Constant(len(e.Value)), Elem: typed.U8}), Value: e.Value}
	case *syntax.Hole:
		return &typed.Hole{Node: at(span, in.fresh(span))}
	case *syntax.Var:
		return in.name(e.Name)
	case *syntax.Parens:
		return in.exp(e.X)
	case *syntax.LocalOpen:
		outer := in.scope
		in.scope = outer.Open(outer.Structure(e.Module)).Nest()
		inner := in.exp(e.X)
		in.scope = outer
		return inner
	case *syntax.Tuple:
		fields := make([]typed.FieldExp, len(e.Elems))
		for i, elem := range e.Elems {
			fields[i] = typed.FieldExp{Name: strconv.Itoa(i), Value: in.exp(elem)}
		}
		return recordLit(span, fields)
	case *syntax.Record:
		var fields []typed.FieldExp
		seen := map[string]bool{}
		for _, field := range e.Fields {
			if seen[field.Name.Name] {
				duplicateField(field.Name)
			}
			seen[field.Name.Name] = true
			fields = append(fields, typed.FieldExp{Name: field.Name.Name, Value: in.exp(field.Value)})
		}
		return recordLit(span, fields)
	case *syntax.Array:
		elem := in.fresh(span)
		array := &typed.ArrayLit{Node: at(span, arrayOf(elem)), Elems: make([]typed.Exp, len(e.Elems))}
		for i, value := range e.Elems {
			array.Elems[i] = in.typedAs(value, elem, "this element")
		}
		in.require(span, elem, arrayElement)
		return array
	case *syntax.Range:
		elem := in.freshPrim(span, signed)
		return &typed.Range{
			Node: at(span, arrayOf(elem)), Kind: typed.RangeKind(e.Kind),
			Start:  in.typedAs(e.Start, elem, "the start of this range"),
			Second: in.typedAs(e.Second, elem, "the second element of this range"),
			End:    in.typedAs(e.End, elem, "the end of this range"),
		}
	case *syntax.Project:
		return in.project(span, in.exp(e.X), e.Field)
	case *syntax.Index:
		return in.index(span, in.exp(e.X), e.Dims)
	case *syntax.Apply:
		fun := in.exp(e.Fun)
		args := make([]typed.Exp, len(e.Args))
		for i, arg := range e.Args {
			args[i] = in.exp(arg)
		}
		return in.apply(span, fun, false, args...)
	case *syntax.Binary:
		left := in.exp(e.Left)
		return in.binary(span, in.name(e.Op), left, in.exp(e.Right))
	case *syntax.Negate:
		if number := in.number(span, e.X, true); number != nil {
			return number
		}
		operand := in.typedAs(e.X, in.freshPrim(span, numbers), "the operand of `-`")
		return &typed.Negate{Node: at(span, typeOf(operand)), Operand: operand}
	case *syntax.Not:
		operand := in.typedAs(e.X, in.freshPrim(span, integers|boolean), "the operand of `!`")
		return &typed.Not{Node: at(span, typeOf(operand)), Operand: operand}
	case *syntax.Construct:
		construct := &typed.Construct{Name: e.Name.Name}
		var payload []typed.Type
		for _, arg := range e.Args {
			value := in.exp(arg)
			construct.Payload, payload = append(construct.Payload, value), append(payload, typeOf(value))
		}
		construct.Node = at(span, in.sumWith(span, e.Name.Name, payload))
		return construct
	case *syntax.Ascribe:
		annotation := in.annotation(e.Type)
		ascribe := &typed.Ascribe{Node: at(span, annotation.Result.Type), Value: in.typedAs(e.X, annotation.Result.Type, "this expression")}
		in.Exps[ascribe] = annotation
		return ascribe
	case *syntax.Coerce:
		annotation := in.annotation(e.Type)
		coerce := &typed.Coerce{Node: at(span, annotation.Result.Type), Value: in.typedAs(e.X, annotation.Result.Type, "the coerced expression")}
		in.Exps[coerce] = annotation
		return coerce
	case *syntax.If:
		cond, then := in.typedAs(e.Cond, typed.Bool, "the condition"), in.exp(e.Then)
		otherwise := in.typedAs(e.Else, typeOf(then), "the `else` branch")
		in.require(span, typeOf(then), branchResult)
		return &typed.If{Node: at(span, typeOf(then)), Cond: cond, Then: then, Else: otherwise}
	case *syntax.Let:
		return in.let(e)
	case *syntax.LetUpdate:
		update := &syntax.Update{Span: e.Name.To(e.Value.Pos()), X: variableNamed(e.Name), Path: e.Path, Value: e.Value}
		return in.let(&syntax.Let{Span: span, Pat: &syntax.NamePat{Span: e.Name.Span, Name: e.Name}, Value: update, Body: e.Body})
	case *syntax.LetFun:
		def := in.function(e.Name.To(e.Value.Pos()), e.Name, typed.Local, e.TypeParams, e.Params, e.Result, e.Value)
		mark := len(in.shadowed)
		in.bind(def.Binding)
		body := in.exp(e.Body)
		in.unbind(mark)
		return &typed.LetFunc{Node: at(span, typeOf(body)), Def: def, Body: body}
	case *syntax.Update:
		return in.update(e)
	case *syntax.Lambda:
		mark := len(in.shadowed)
		lambda := &typed.Lambda{Params: in.parameters(e.Params, binders{}), Declared: e.Result != nil}
		lambda.Result.Type, in.Exps[lambda] = in.declaredResult(e.Result, e.Body)
		lambda.Body = in.typedAs(e.Body, lambda.Result.Type, "the result of this function")
		lambda.Node = at(span, functionType(lambda.Params, lambda.Result.Type))
		in.unbind(mark)
		return lambda
	case *syntax.OpSection:
		return in.operatorSection(e)
	case *syntax.PathSection:
		return in.section(span, func(part typed.Exp) typed.Exp {
			for _, step := range e.Path {
				if step.IsIndex {
					part = in.index(span, part, step.Dims)
				} else {
					part = in.project(span, part, step.Field)
				}
			}
			return part
		})
	case *syntax.Loop:
		return in.loop(e)
	case *syntax.Match:
		return in.match(e)
	case *syntax.Assert:
		cond, value := in.typedAs(e.Cond, typed.Bool, "the asserted condition"), in.exp(e.X)
		return &typed.Assert{Node: at(span, typeOf(value)), Cond: cond, Text: e.Cond.Pos().Source(), Value: value}
	case *syntax.AttrExp:
		value := in.exp(e.X)
		attributed := &typed.Attributed{Node: at(span, typeOf(value)), Attr: attr(e.Attr), Value: value}
		if e.Attr.Name == "param" && e.Attr.Compound {
			in.tunables = append(in.tunables, attributed)
		}
		return attributed
	}
	panic("infer: unknown expression")
}

func recordLit(span diag.Span, fields []typed.FieldExp) typed.Exp {
	record := &typed.Record{Fields: make([]typed.Field, len(fields))}
	for i, field := range fields {
		record.Fields[i] = typed.Field{Name: field.Name, Type: typeOf(field.Value)}
	}
	slices.SortFunc(record.Fields, byName)
	return &typed.RecordLit{Node: at(span, record), Fields: fields}
}

func (in *inferrer) let(e *syntax.Let) typed.Exp {
	let := &typed.Let{Value: in.exp(e.Value)}
	mark, seen := len(in.shadowed), binders{}
	for _, name := range e.Sizes {
		let.Sizes = append(let.Sizes, in.sizeBinder(name, seen))
	}
	let.Pattern = in.destructure(e.Pat, typeOf(let.Value), e.Pat.Pos(), seen)
	let.Body = in.exp(e.Body)
	let.Node = at(e.Span, typeOf(let.Body))
	in.unbind(mark)
	return let
}

func (in *inferrer) match(e *syntax.Match) typed.Exp {
	match := &typed.Match{Node: at(e.Span, in.fresh(e.Span)), Value: in.exp(e.X)}
	for _, c := range e.Cases {
		mark := len(in.shadowed)
		pattern := in.destructure(c.Pat, typeOf(match.Value), c.Pat.Pos(), binders{})
		match.Arms = append(match.Arms, typed.Arm{Pattern: pattern, Body: in.typedAs(c.Body, match.Type, "this case")})
		in.unbind(mark)
	}
	in.require(e.Span, match.Type, branchResult)
	return match
}

func (in *inferrer) loop(e *syntax.Loop) typed.Exp {
	init := e.Init
	if init == nil {
		init, in.implicit = patternValue(e.Pat), true
	}
	loop := &typed.Loop{Init: in.exp(init)}
	in.implicit = false
	loop.Node = at(e.Span, typeOf(loop.Init))
	in.require(init.Pos(), loop.Type, loopState)
	mark := len(in.shadowed)
	bindParam := func() { loop.Param = in.destructure(e.Pat, loop.Type, e.Pat.Pos(), binders{}) }
	switch form := e.Form.(type) {
	case *syntax.ForRange:
		bound := in.typedAs(form.Bound, in.freshPrim(form.Bound.Pos(), signed), "the bound of this loop")
		index := in.NewBinding(form.Index.Name, typed.Local, form.Index.Span, typeOf(bound))
		in.bind(index)
		bindParam()
		loop.Form = &typed.For{Index: index, Bound: bound}
	case *syntax.ForIn:
		elem := in.fresh(form.Array.Pos())
		in.require(form.Array.Pos(), elem, arrayElement)
		array := in.typedAs(form.Array, arrayOf(elem), "what this loop runs over")
		pattern := in.destructure(form.Pat, elem, form.Pat.Pos(), binders{})
		bindParam()
		loop.Form = &typed.ForIn{Elem: pattern, Array: array}
	case *syntax.While:
		bindParam()
		loop.Form = &typed.While{Cond: in.typedAs(form.Cond, typed.Bool, "the condition")}
	}
	loop.Body = in.typedAs(e.Body, loop.Type, "the body of this loop")
	in.unbind(mark)
	return loop
}
