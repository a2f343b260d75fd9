package golib

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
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

func (v variable) declared() jen.Code { return jen.Id(v.goName).Add(v.goType) }
func (v variable) used() jen.Code     { return jen.Id(v.goName) }
func (v variable) address() jen.Code  { return jen.Op("&").Id(v.goName) }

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
	return comment(doc).Add(m.function(jen.Op("*").Id("Program"), "Program", m.params, m.results))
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
	return comment(doc).Add(m.function(jen.Id("OnDevice"), "program", resident(m.params), resident(m.results)))
}

// toHost writes the method that has the parameters of onDevice and the results of onHost.
func (m method) toHost(receiver string) jen.Code {
	return comment(m.goName + " is [OnDevice." + m.goName + "] with Go values as its results.").
		Add(m.function(jen.Id(receiver), "program", resident(m.params), m.results))
}

// resident gives the variables that stay on the device the types of such values.
func resident(variables []variable) []variable {
	return list.Map(variables, func(v variable) variable {
		if staysOnDevice(v.Type) {
			v.goType = jen.Op("*").Qual(runTime, "OnDevice").Types(v.goType)
		}
		return v
	})
}

func (m method) function(receiver jen.Code, programField string, params, results []variable) jen.Code {
	declared := append([]jen.Code{jen.Id("ctx").Qual("context", "Context")}, list.Map(params, variable.declared)...)
	args := append([]jen.Code{jen.Id("ctx"), jen.Lit(m.Name), jen.Index().Any().Values(list.Map(params, variable.used)...)}, list.Map(results, variable.address)...)
	return jen.Func().Params(jen.Id("p").Add(receiver)).Id(m.goName).Params(declared...).Params(append(list.Map(results, variable.declared), jen.Err().Error())...).Block(
		jen.Err().Op("=").Id("p").Dot(programField).Dot("Call").Call(args...),
		jen.Return(append(list.Map(results, variable.used), jen.Err())...))
}
