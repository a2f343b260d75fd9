package golib

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
)

// A sum is a declared type that awaits its constructors and accessors.
type sum struct {
	*imp.ValueType
	goName string
}

// declareVariants comes after all that entry points mention directly, which so has the first
// choice of names. A payload may bring further sums.
func (ts *types) declareVariants() {
	for i := 0; i < len(ts.sums); i++ {
		s, accessors := ts.sums[i], scope{}
		for _, variant := range s.Variants {
			ts.nameAll(variant.Payload)
			name := exported(variant.Name, "X")
			constructor := ts.names.claim(s.goName + name)
			var payload []variable
			for j, part := range variant.Payload {
				number := ""
				if len(variant.Payload) > 1 {
					number = strconv.Itoa(j)
				}
				payload = append(payload, variable{part, "x" + number, ts.goType(part.Type, constructor+"Payload"+number)})
			}
			ts.add(s.constructor(constructor, variant, payload))
			if len(payload) == 0 {
				ts.add(s.test(accessors.claim("Is"+name), variant))
			} else {
				ts.add(s.accessor(accessors.claim("As"+name), variant, payload))
			}
		}
	}
}

// mayBeInvalid reports whether Go's type has values that Futhark's lacks: slices of the wrong
// lengths, or a zero Opaque.
func mayBeInvalid(field imp.Field) bool {
	t := field.Type
	return t.Rank > 0 || t.Kind == imp.Sum || t.Kind == imp.Opaque || slices.ContainsFunc(t.Fields, mayBeInvalid)
}

// constructor writes this, with an error too if the payload may be invalid:
//
//	func ShapeCircle(x float32) Shape {
//		v, _ := futharkCompiled.Construct("shape", "circle", x)
//		return Shape{v}
//	}
func (s sum) constructor(name string, variant imp.Variant, payload []variable) jen.Code {
	results, failure, returned := []jen.Code{jen.Id(s.goName)}, jen.Id("_"), []jen.Code{jen.Id(s.goName).Values(jen.Id("v"))}
	if slices.ContainsFunc(variant.Payload, mayBeInvalid) {
		results, failure, returned = append(results, jen.Error()), jen.Err(), append(returned, jen.Err())
	}
	args := append([]jen.Code{jen.Lit(s.Text), jen.Lit(variant.Name)}, list.Map(payload, variable.used)...)
	return comment(name+" returns a #"+variant.Name+".").Func().Id(name).Params(list.Map(payload, variable.declared)...).Params(results...).Block(
		jen.List(jen.Id("v"), failure).Op(":=").Id(compiledName).Dot("Construct").Call(args...),
		jen.Return(returned...))
}

func isVariant(variant imp.Variant) *jen.Statement {
	return jen.Id("v").Dot("Variant").Call().Op("==").Lit(variant.Name)
}

// test writes
//
//	func (v Shape) IsEmpty() bool { return v.Variant() == "empty" }
func (s sum) test(name string, variant imp.Variant) jen.Code {
	return comment(name + " reports whether v is #" + variant.Name + ".").
		Func().Params(jen.Id("v").Id(s.goName)).Id(name).Params().Bool().Block(jen.Return(isVariant(variant)))
}

// accessor writes
//
//	func (v Shape) AsCircle() (x float32, ok bool) {
//		ok = v.Variant() == "circle" && v.Payload(&x) == nil
//		return x, ok
//	}
func (s sum) accessor(name string, variant imp.Variant, payload []variable) jen.Code {
	return comment(name+" returns a copy of the payload, if v is a #"+variant.Name+".").
		Func().Params(jen.Id("v").Id(s.goName)).Id(name).Params().Params(append(list.Map(payload, variable.declared), jen.Id("ok").Bool())...).Block(
		jen.Id("ok").Op("=").Add(isVariant(variant)).Op("&&").Id("v").Dot("Payload").Call(list.Map(payload, variable.address)...).Op("==").Nil(),
		jen.Return(append(list.Map(payload, variable.used), jen.Id("ok"))...))
}
