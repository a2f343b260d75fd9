package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

const maphash = "hash/maphash"

// hashing emits Hash, which numbers bound names by their order:
//
//	func (v *hasher) If(x *If) { v.mix(7); v.Atom(x.Cond); ... }
func hashing(f *jen.File, s *model.Schema) {
	function(f, "Hash gives Equal nodes the same number. The number differs between processes.").
		Id("Hash").Params(id("x").Id("Node")).Uint64().Block(
		jen.Var().Id("v").Id("hasher"),
		switchNodes(s, func(t *model.Type) jen.Code { return visit(t, id("x")) }),
		jen.Return(id("v").Dot("sum")))
	f.Var().Id("hashSeed").Op("=").Qual(maphash, "MakeSeed").Call()
	f.Type().Id("hasher").Struct(id("sum").Uint64(), id("bound").Map(id("Name")).Uint64())
	method(f, "", "hasher", "mix").Params(id("n").Uint64()).Block(
		id("v").Dot("sum").Op("=").Parens(jen.Qual("math/bits", "RotateLeft64").Call(id("v").Dot("sum"), jen.Lit(29)).Op("^").Id("n")).
			Op("*").Id("0x9e3779b97f4a7c15"))
	for i, t := range s.Types {
		if !t.IsLeaf() {
			method(f, "", "hasher", t.Name).Params(param("x", t)).BlockFunc(func(g *jen.Group) { hashType(g, t, i) })
		}
	}
}

func mix(n jen.Code) *jen.Statement { return id("v").Dot("mix").Call(n) }

// usualBinders is the room that a hasher starts with, once it meets a binder.
const usualBinders = 28

func hashType(g *jen.Group, t *model.Type, tag int) {
	bound := func() *jen.Statement { return id("v").Dot("bound") }
	switch t.Kind {
	case model.Def:
		g.If(bound().Op("==").Nil()).Block(bound().Op("=").Make(jen.Map(id("Name")).Uint64(), jen.Lit(usualBinders)))
		g.Add(bound()).Index(id("x")).Op("=").Uint64().Call(jen.Len(bound())).Op("<<").Lit(32)
	case model.Use:
		g.List(id("n"), id("ok")).Op(":=").Add(bound()).Index(id("x"))
		g.If(jen.Op("!").Id("ok")).Block(id("n").Op("=").Uint64().Call(id("x")))
		g.Add(mix(id("n")))
	case model.List:
		g.Add(forEach(visit(t.Elem, id("e"))))
	case model.Sum:
		g.Add(switchVariants(t, func(variant *model.Type) jen.Code { return visit(variant, id("x")) }))
	default:
		if t.Pointer {
			g.If(isNil("x")).Block(jen.Return())
		}
		g.Add(mix(jen.Lit(tag)))
		for _, field := range t.Fields {
			if !field.Blind {
				hashValue(g, field.Type, id("x").Dot(field.Name))
			}
		}
	}
}

func hashValue(g *jen.Group, t *model.Type, x *jen.Statement) {
	switch {
	case !t.IsLeaf():
		g.Add(visit(t, x))
	case t.Kind == model.List:
		g.For(jen.List(id("_"), id("e")).Op(":=").Range().Add(x)).BlockFunc(func(g *jen.Group) { hashValue(g, t.Elem, id("e")) })
	case t.Kind == model.Enum:
		g.Add(mix(jen.Uint64().Call(x)))
	case !t.Pointer:
		g.Add(mix(jen.Qual(maphash, "Comparable").Call(id("hashSeed"), x)))
	}
}
