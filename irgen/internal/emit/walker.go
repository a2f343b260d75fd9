package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

// walker emits a read-only traversal:
//
//	func (v *Walker) If(x *If) { if x != nil && (v.OnIf == nil || v.OnIf(x)) { v.InIf(x) } }
//	func (v *Walker) InIf(x *If) { v.Atom(x.Cond); ... }
func walker(f *jen.File, s *model.Schema) {
	comment(f, "Walker visits nodes in field order, which is scope order. A hook that returns\nfalse keeps it out of that node. Method T visits a T, and InT only its fields.")
	f.Type().Id("Walker").StructFunc(func(g *jen.Group) {
		for _, t := range s.Types {
			if t.IsName() {
				g.Id("On" + t.Name).Func().Params(goType(t))
			} else if t.IsNode() {
				g.Id("On" + t.Name).Func().Params(goType(t)).Bool()
			}
		}
	})
	method(f, "Node visits any node.", "Walker", "Node").Params(id("x").Id("Node")).Block(
		switchNodes(s, func(t *model.Type) jen.Code { return visit(outermost(t), id("x")) }))
	for _, t := range s.Types {
		if !t.IsLeaf() {
			walkType(f, t)
		}
	}
}

func walkType(f *jen.File, t *model.Type) {
	hook := func() *jen.Statement { return id("v").Dot("On" + t.Name) }
	head := method(f, "", "Walker", t.Name).Params(param("x", t))
	switch {
	case t.Kind == model.List:
		head.Block(forEach(visit(t.Elem, id("e"))))
		return
	case t.IsName():
		head.Block(jen.If(id("x").Op("!=").Lit(0).Op("&&").Add(hook()).Op("!=").Nil()).Block(hook().Call(id("x"))))
		return
	}
	enter := hook().Op("==").Nil().Op("||").Add(hook()).Call(id("x"))
	if t.Nilable() {
		enter = id("x").Op("!=").Nil().Op("&&").Parens(enter)
	}
	head.Block(jen.If(enter).Block(id("v").Dot("In" + t.Name).Call(id("x"))))
	method(f, "", "Walker", "In"+t.Name).Params(param("x", t)).BlockFunc(func(g *jen.Group) {
		if t.Kind == model.Sum {
			g.Add(switchVariants(t, func(variant *model.Type) jen.Code { return visit(variant, id("x")) }))
		}
		for _, field := range t.Fields {
			if !field.Type.IsLeaf() {
				g.Add(visit(field.Type, id("x").Dot(field.Name)))
			}
		}
	})
}
