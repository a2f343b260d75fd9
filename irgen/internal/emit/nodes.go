package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

// nodes emits the types:
//
//	type Exp interface { Node; isExp() }
//	type If struct { Cond Atom; ... }
//	func (*If) isExp() {}
func nodes(f *jen.File, s *model.Schema) {
	comment(f, "Name identifies a variable. Zero is none, a function's own names count up\nfrom one, and globals count down from minus one.")
	f.Type().Id("Name").Int32()
	f.Line()
	comment(f, "Node is any struct of the IR. Nodes are shared, and so never changed.")
	f.Type().Id("Node").Interface(id("isNode").Params())
	for _, t := range s.Types {
		switch t.Kind {
		case model.Enum:
			enum(f, t)
		case model.Sum:
			f.Line()
			comment(f, t.Doc)
			f.Comment("//")
			f.Comment("//sumtype:decl")
			f.Type().Id(t.Name).Interface(id("Node"), id("is"+t.Name).Params())
		case model.Struct:
			structure(f, t)
		default:
		}
	}
}

func enum(f *jen.File, t *model.Type) {
	f.Line()
	comment(f, t.Doc)
	f.Type().Id(t.Name).Uint8()
	f.Const().DefsFunc(func(g *jen.Group) {
		for i, c := range t.Consts {
			comment(g, c.Doc)
			g.Id(c.Name).Id(t.Name).Op("=").Lit(i)
		}
	})
	f.Var().Id(enumNames(t)).Op("=").Index().String().ValuesFunc(func(g *jen.Group) {
		for _, c := range t.Consts {
			g.Lit(keyword(c.Name))
		}
	})
	function(f, "").Params(param("x", t)).Id("String").Params().String().Block(jen.Return(id(enumNames(t)).Index(id("x"))))
}

func enumNames(t *model.Type) string { return keyword(t.Name) + "Names" }

func structure(f *jen.File, t *model.Type) {
	f.Line()
	comment(f, t.Doc)
	f.Type().Id(t.Name).StructFunc(func(g *jen.Group) {
		for _, field := range t.Fields {
			comment(g, field.Doc)
			g.Add(param(field.Name, field.Type))
		}
	})
	function(f, "").Params(goType(t)).Id("isNode").Params().Block()
	if t.Of != nil {
		f.Func().Params(goType(t)).Id("is" + t.Of.Name).Params().Block()
	}
}
