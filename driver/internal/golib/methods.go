package golib

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/ir/imp"
)

// A method is an entry point, with Go's names for it.
type method struct {
	*imp.Signature
	goName          string
	params, results []variable
}

type variable struct {
	imp.Field
	goName string
	goType *jen.Statement
}

func isUnit(field imp.Field) bool { return field.Type.Kind == imp.Empty && field.Type.Rank == 0 }

func newMethod(signature *imp.Signature, goName string, ts *types) method {
	m := method{Signature: signature, goName: goName}
	names := scopeWith("p", "ctx", "err", "any")
	for i, param := range slices.DeleteFunc(slices.Clone(signature.Params), isUnit) {
		name := names.claim(parameterName(param.Name, i))
		m.params = append(m.params, variable{param, name, ts.goType(param.Type, goName+exported(name, ""))})
	}
	results := slices.DeleteFunc(slices.Clone(signature.Results), isUnit)
	for i, result := range results {
		name := "result"
		if len(results) > 1 {
			name += strconv.Itoa(i)
		}
		m.results = append(m.results, variable{result, names.claim(name), ts.goType(result.Type, goName+exported(name, ""))})
	}
	return m
}

// onHost writes
//
//	func (p *Program) Sum(ctx context.Context, xs []float32) (result float32, err error) {
//		err = p.Program.Call(ctx, "sum", []any{xs}, &result)
//		return result, err
//	}
func (m method) onHost() jen.Code {
	doc := paragraphs(m.goName+" runs the entry point", "\t"+cmp.Or(m.Heading, m.Name), m.Doc)
	return comment(doc).Add(m.function(jen.Op("*").Id("Program"), "Program", func(v variable) jen.Code { return v.goType }))
}

// onDevice writes the same for the type OnDevice, with a *futhark.OnDevice for each array.
func (m method) onDevice() jen.Code {
	doc := m.goName + " is [Program." + m.goName + "] for values on the device."
	var consumed []string
	for _, param := range m.params {
		if param.Unique && staysOnDevice(param.Type) {
			consumed = append(consumed, param.goName)
		}
	}
	if len(consumed) > 0 {
		doc += " It consumes " + strings.Join(consumed, " and ") + "."
	}
	return comment(doc).Add(m.function(jen.Id("OnDevice"), "program", func(v variable) jen.Code {
		if staysOnDevice(v.Type) {
			return jen.Op("*").Qual(runTime, "OnDevice").Types(v.goType)
		}
		return v.goType
	}))
}

func (m method) function(receiver jen.Code, programField string, typeOf func(variable) jen.Code) jen.Code {
	params := []jen.Code{jen.Id("ctx").Qual("context", "Context")}
	var args, results, pointers, returned []jen.Code
	for _, param := range m.params {
		params, args = append(params, jen.Id(param.goName).Add(typeOf(param))), append(args, jen.Id(param.goName))
	}
	for _, result := range m.results {
		results = append(results, jen.Id(result.goName).Add(typeOf(result)))
		pointers, returned = append(pointers, jen.Op("&").Id(result.goName)), append(returned, jen.Id(result.goName))
	}
	callArgs := append([]jen.Code{jen.Id("ctx"), jen.Lit(m.Name), jen.Index().Any().Values(args...)}, pointers...)
	return jen.Func().Params(jen.Id("p").Add(receiver)).Id(m.goName).Params(params...).Params(append(results, jen.Err().Error())...).Block(
		jen.Err().Op("=").Id("p").Dot(programField).Dot("Call").Call(callArgs...),
		jen.Return(append(returned, jen.Err())...))
}
