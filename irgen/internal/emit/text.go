package emit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

// The regular text form of a struct is "kind{field: value, ...}" without its zero
// fields, and that of a list "[a, b]". Being keyed by name, it is also the
// serialisation. The generated methods extend the types printer and parser,
// which the IR's package declares with methods for punctuation, for leaves, for
// names and for the structs whose text is custom.

// keyword lowers the leading capitals of a Go name: SegMap is segMap, and SOACs
// is soacs.
func keyword(name string) string {
	end := strings.IndexFunc(name, unicode.IsLower)
	if end < 0 {
		end = len(name)
	}
	return strings.ToLower(name[:end]) + name[end:]
}

func hasRegularText(t *model.Type) bool {
	return t.Kind == model.Enum || t.Kind == model.List || t.IsNode() && !t.CustomText
}

// printer emits:
//
//	func (v *printer) If(x *If) { v.Open("if"); if x.Then != nil { v.Key("then"); v.Body(x.Then) }; ...; v.Close() }
func printer(f *jen.File, s *model.Schema) {
	method(f, "", "printer", "Node").Params(id("x").Id("Node")).Block(
		switchNodes(s, func(t *model.Type) jen.Code { return visit(t, id("x")) }))
	for _, t := range s.Types {
		if hasRegularText(t) {
			method(f, "", "printer", t.Name).Params(param("x", t)).BlockFunc(func(g *jen.Group) { printType(g, t) })
		}
	}
}

func printType(g *jen.Group, t *model.Type) {
	switch t.Kind {
	case model.Enum:
		g.Id("v").Dot("Word").Call(id("x").Dot("String").Call())
	case model.List:
		g.Id("v").Dot("List").Call(jen.Len(id("x")), jen.Lit(t.Elem.Lines || t.Elem.Pointer),
			jen.Func().Params(id("i").Int()).Block(visit(t.Elem, id("x").Index(id("i")))))
	case model.Sum:
		g.Add(switchVariants(t, func(variant *model.Type) jen.Code { return visit(variant, id("x")) }))
	default:
		g.Id("v").Dot("Open").Call(jen.Lit(keyword(t.Name)))
		for _, field := range t.Fields {
			write := []jen.Code{id("v").Dot("Key").Call(jen.Lit(keyword(field.Name))), visit(field.Type, id("x").Dot(field.Name))}
			if field.Type.Kind == model.Enum {
				for _, statement := range write {
					g.Add(statement)
				}
				continue
			}
			g.If(isSet(field.Type, id("x").Dot(field.Name))).Block(write...)
		}
		g.Id("v").Dot("Close").Call()
	}
}

// parser emits:
//
//	func (v *parser) If() *If {
//		var x If
//		for field := range v.Fields("if") { switch field { case "then": x.Then = v.Body(); ... } }
//		return &x
//	}
//
// A sum with custom variants leaves whatever is not regular to customT.
func parser(f *jen.File, s *model.Schema) {
	for _, t := range s.Types {
		if hasRegularText(t) {
			method(f, "", "parser", t.Name).Params().Add(goType(t)).BlockFunc(func(g *jen.Group) { parseType(g, t) })
		}
	}
}

func parseType(g *jen.Group, t *model.Type) {
	switch t.Kind {
	case model.Enum:
		g.Return(id(t.Name).Call(id("v").Dot("OneOf").Call(id(enumNames(t)))))
	case model.List:
		g.Var().Add(param("x", t))
		g.For(jen.Range().Id("v").Dot("List").Call()).Block(id("x").Op("=").Append(id("x"), visit(t.Elem)))
		g.Return(id("x"))
	case model.Sum:
		g.Switch(id("v").Dot("PeekKind").Call()).BlockFunc(func(g *jen.Group) {
			for _, variant := range t.Variants {
				if !variant.CustomText {
					g.Case(jen.Lit(keyword(variant.Name))).Block(jen.Return(visit(variant)))
				}
			}
		})
		if slices.ContainsFunc(t.Variants, func(v *model.Type) bool { return v.CustomText }) {
			g.Return(id("v").Dot("custom" + t.Name).Call())
		} else {
			g.Panic(id("v").Dot("Unexpected").Call(jen.Lit(keyword(t.Name))))
		}
	default:
		parseStruct(g, t)
	}
}

func parseStruct(g *jen.Group, t *model.Type) {
	g.Var().Id("x").Id(t.Name)
	g.For(id("field").Op(":=").Range().Id("v").Dot("Fields").Call(jen.Lit(keyword(t.Name)))).Block(
		jen.Switch(id("field")).BlockFunc(func(g *jen.Group) {
			for _, field := range t.Fields {
				g.Case(jen.Lit(keyword(field.Name))).Block(id("x").Dot(field.Name).Op("=").Add(visit(field.Type)))
			}
			g.Default().Block(jen.Panic(id("v").Dot("UnknownField").Call(jen.Lit(keyword(t.Name)), id("field"))))
		}))
	for _, field := range t.Fields {
		if field.Type.Required {
			g.If(id("x").Dot(field.Name).Op("==").Nil()).Block(
				jen.Panic(id("v").Dot("MissingField").Call(jen.Lit(keyword(t.Name)), jen.Lit(keyword(field.Name)))))
		}
	}
	if t.Pointer {
		g.Return(jen.Op("&").Id("x"))
	} else {
		g.Return(id("x"))
	}
}
