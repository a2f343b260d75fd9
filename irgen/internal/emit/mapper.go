package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

// mapper emits a copy-on-write traversal:
//
//	func (v *Mapper) InIf(x *If) *If {
//		y := *x
//		y.Cond = v.Atom(x.Cond)
//		...
//		if sameAtom(x.Cond, y.Cond) && ... { return x }
//		return new(y)
//	}
func mapper(f *jen.File, s *model.Schema) {
	comment(f, "Mapper rebuilds nodes in field order, and returns the very node that it was\ngiven where nothing changed. A hook replaces the mapping of its type. Method T\nmaps a T, and InT only its fields, which is what a hook calls to go on.")
	f.Type().Id("Mapper").StructFunc(func(g *jen.Group) {
		for _, t := range s.Types {
			if hasMapHook(t) {
				g.Id("On" + t.Name).Func().Params(goType(t)).Add(goType(t))
			}
		}
	})
	method(f, "Node maps any node.", "Mapper", "Node").Params(id("x").Id("Node")).Id("Node").Block(
		switchNodes(s, func(t *model.Type) jen.Code { return jen.Return(visit(outermost(t), id("x"))) }),
		jen.Return(id("x")))
	for _, t := range s.Types {
		switch {
		case t.Kind == model.List && !t.IsLeaf():
			mapList(f, t)
		case hasMapHook(t):
			mapHooked(f, t)
		}
		if t.Kind == model.Struct && !t.Pointer {
			function(f, "").Id("same"+t.Name).Params(param("x", t), param("y", t)).Bool().Block(jen.Return(sameFields(t.Fields)))
		}
	}
	function(f, "sameList reports whether two lists are one slice.").Id("sameList").Types(id("T").Any()).
		Params(jen.List(id("x"), id("y")).Index().Id("T")).Bool().Block(jen.Return(
		jen.Len(id("x")).Op("==").Len(id("y")).Op("&&").Parens(
			jen.Len(id("x")).Op("==").Lit(0).Op("||").Op("&").Id("x").Index(jen.Lit(0)).Op("==").Op("&").Id("y").Index(jen.Lit(0)))))
	function(f, "").Id("isZero").Types(id("T").Comparable()).Params(id("x").Id("T")).Bool().Block(
		jen.Return(id("x").Op("==").Op("*").New(id("T"))))
}

func hasMapHook(t *model.Type) bool { return t.IsName() || t.IsNode() }

// same is the shallow test that a mapping left a value of type t alone.
func same(t *model.Type, x, y *jen.Statement) *jen.Statement {
	switch {
	case t.Kind == model.List:
		return id("sameList").Call(x, y)
	case t.Kind == model.Struct && !t.Pointer:
		return id("same"+t.Name).Call(x, y)
	default:
		return x.Op("==").Add(y)
	}
}

func sameFields(fields []*model.Field) jen.Code {
	var terms []jen.Code
	for _, field := range fields {
		terms = append(terms, same(field.Type, id("x").Dot(field.Name), id("y").Dot(field.Name)))
	}
	return joined("&&", terms, jen.True())
}

// mapList drops from a list of uses those that are mapped to no name, as a certificate is
// when a constant replaces it. A list with gaps of its own keeps its positions.
func mapList(f *jen.File, t *model.Type) {
	drop := jen.Null()
	if t.Elem.IsName() {
		drop = jen.If(jen.Op("!").Id("sameList").Call(id("x"), id("y")).Op("&&").Op("!").Qual("slices", "Contains").Call(id("x"), jen.Lit(0))).
			Block(id("y").Op("=").Qual("slices", "DeleteFunc").Call(id("y"), id("isZero")))
	}
	method(f, "", "Mapper", t.Name).Params(param("x", t)).Add(goType(t)).Block(
		id("y").Op(":=").Id("x"),
		jen.For(jen.List(id("i"), id("e")).Op(":=").Range().Id("x")).Block(
			id("mapped").Op(":=").Add(visit(t.Elem, id("e"))),
			jen.If(same(t.Elem, id("e"), id("mapped"))).Block(jen.Continue()),
			jen.If(id("sameList").Call(id("x"), id("y"))).Block(id("y").Op("=").Qual("slices", "Clone").Call(id("x"))),
			id("y").Index(id("i")).Op("=").Id("mapped")),
		drop,
		jen.Return(id("y")))
}

func mapHooked(f *jen.File, t *model.Type) {
	method(f, "", "Mapper", t.Name).Params(param("x", t)).Add(goType(t)).BlockFunc(func(g *jen.Group) {
		if t.IsName() {
			g.If(id("x").Op("==").Lit(0)).Block(jen.Return(id("x")))
		} else if t.Nilable() {
			g.If(isNil("x")).Block(jen.Return(jen.Nil()))
		}
		g.If(id("v").Dot("On" + t.Name).Op("!=").Nil()).Block(jen.Return(id("v").Dot("On" + t.Name).Call(id("x"))))
		if t.IsName() {
			g.Return(id("x"))
		} else {
			g.Return(id("v").Dot("In" + t.Name).Call(id("x")))
		}
	})
	if t.IsNode() {
		method(f, "", "Mapper", "In"+t.Name).Params(param("x", t)).Add(goType(t)).BlockFunc(func(g *jen.Group) { mapFields(g, t) })
	}
}

func mapFields(g *jen.Group, t *model.Type) {
	if t.Kind == model.Sum {
		g.Add(switchVariants(t, func(variant *model.Type) jen.Code { return jen.Return(visit(variant, id("x"))) }))
	}
	var children []*model.Field
	for _, field := range t.Fields {
		if !field.Type.IsLeaf() {
			children = append(children, field)
		}
	}
	mapInto := func(target string) {
		for _, field := range children {
			g.Id(target).Dot(field.Name).Op("=").Add(visit(field.Type, id("x").Dot(field.Name)))
		}
	}
	if !t.Pointer || len(children) == 0 {
		mapInto("x")
		g.Return(id("x"))
		return
	}
	g.Id("y").Op(":=").Op("*").Id("x")
	mapInto("y")
	g.If(sameFields(children)).Block(jen.Return(id("x")))
	g.Return(jen.New(id("y")))
}
