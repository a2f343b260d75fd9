package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

// names emits Free, Substitute and Rename. They need no notion of scope, since
// no name is bound twice and a binder comes before its uses in field order.
// Substitution maps a name to an atom, or to a name in a schema without atoms.
func names(f *jen.File, s *model.Schema) {
	free(f)

	image, toName, fromName := id("Name"), func(x *jen.Statement) *jen.Statement { return x }, id("y")
	hooks := jen.Dict{}
	lookup := func(key jen.Code) *jen.Statement {
		return jen.List(id("y"), id("ok")).Op(":=").Id("subst").Index(key)
	}
	if atom := s.Atom; atom != nil {
		name := atom.Fields[0].Name
		image, fromName = id(atom.Name), id(atom.Name).Values(id(name).Op(":").Id("y"))
		toName = func(x *jen.Statement) *jen.Statement { return x.Dot(name) }
		hooks[id("On"+atom.Name)] = jen.Func().Params(param("x", atom)).Add(goType(atom)).Block(
			jen.If(lookup(id("x").Dot(name)), id("ok")).Block(jen.Return(id("y"))),
			jen.Return(id("x")))
	}
	hooks[id("OnUse")] = jen.Func().Params(id("x").Id("Name")).Id("Name").Block(
		jen.If(lookup(id("x")), id("ok")).Block(jen.Return(toName(id("y")))),
		jen.Return(id("x")))
	subst := func() *jen.Statement { return id("subst").Map(id("Name")).Add(image) }
	fresh := func() *jen.Statement { return id("fresh").Func().Params().Id("Name") }

	function(f, "Substituter returns a Mapper that replaces uses of the names in subst.").
		Id("Substituter").Params(subst()).Op("*").Id("Mapper").Block(jen.Return(jen.Op("&").Id("Mapper").Values(hooks)))
	function(f, "Substitute replaces the uses in x of the names in subst.").
		Id("Substitute").Types(id("T").Id("Node")).Params(id("x").Id("T"), subst()).Id("T").Block(
		jen.If(jen.Len(id("subst")).Op("==").Lit(0)).Block(jen.Return(id("x"))),
		jen.Return(id("Substituter").Call(id("subst")).Dot("Node").Call(id("x")).Assert(id("T"))))
	function(f, "Renamer is like Substituter, but also gives each binder a fresh name, which it\nadds to subst. That may be nil.").
		Id("Renamer").Params(fresh(), subst()).Op("*").Id("Mapper").Block(
		jen.If(isNil("subst")).Block(id("subst").Op("=").Map(id("Name")).Add(image).Values()),
		id("v").Op(":=").Id("Substituter").Call(id("subst")),
		id("v").Dot("OnDef").Op("=").Func().Params(id("x").Id("Name")).Id("Name").Block(
			id("y").Op(":=").Id("fresh").Call(),
			id("subst").Index(id("x")).Op("=").Add(fromName),
			jen.Return(id("y"))),
		jen.Return(id("v")))
	function(f, "Rename applies a Renamer to x.").
		Id("Rename").Types(id("T").Id("Node")).Params(id("x").Id("T"), fresh(), subst()).Id("T").Block(
		jen.Return(id("Renamer").Call(id("fresh"), id("subst")).Dot("Node").Call(id("x")).Assert(id("T"))))
}

func free(f *jen.File) {
	// Names that are bound together are close, so a word of bits for every 64 keeps the map small.
	word := func() *jen.Statement { return id("seen").Index(id("n").Op(">>").Lit(6)) }
	bit := jen.Parens(jen.Lit(1).Op("<<").Parens(id("n").Op("&").Lit(63)))
	see := word().Op("|=").Add(bit)
	function(f, "Free returns the names that x uses but does not bind, in order of first use.").
		Id("Free").Params(id("x").Id("Node")).Params(id("free").Index().Id("Name")).Block(
		id("seen").Op(":=").Map(id("Name")).Uint64().Values(),
		id("v").Op(":=").Id("Walker").Values(jen.Dict{
			id("OnDef"): jen.Func().Params(id("n").Id("Name")).Block(see),
			id("OnUse"): jen.Func().Params(id("n").Id("Name")).Block(
				jen.If(word().Op("&").Add(bit).Op("==").Lit(0)).Block(see, id("free").Op("=").Append(id("free"), id("n")))),
		}),
		id("v").Dot("Node").Call(id("x")),
		jen.Return(id("free")))
}
