package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

// equality emits Equal, which pairs the names that two nodes bind:
//
//	func (v *comparer) If(x, y *If) bool { ...; return v.Atom(x.Cond, y.Cond) && ... }
func equality(f *jen.File, s *model.Schema) {
	function(f, "Equal reports whether two nodes are the same, apart from blind fields and the\nchoice of the names that they bind.").
		Id("Equal").Params(jen.List(id("x"), id("y")).Id("Node")).Bool().Block(
		jen.Var().Id("v").Id("comparer"),
		switchNodes(s, compareVariant),
		jen.Return(isNil("y")))
	f.Line()
	comment(f, "comparer maps the names bound so far on one side to those on the other.")
	f.Type().Id("comparer").Struct(id("bound").Map(id("Name")).Id("Name"))
	for _, t := range s.Types {
		if !t.IsLeaf() {
			method(f, "", "comparer", t.Name).Params(jen.List(id("x"), id("y")).Add(goType(t))).Bool().
				BlockFunc(func(g *jen.Group) { compareType(g, t) })
		}
	}
}

func compareVariant(t *model.Type) jen.Code {
	return jen.List(id("y"), id("ok")).Op(":=").Id("y").Assert(goType(t)).Line().
		Return(id("ok").Op("&&").Add(visit(t, id("x"), id("y"))))
}

func compareType(g *jen.Group, t *model.Type) {
	bound := func() *jen.Statement { return id("v").Dot("bound") }
	switch t.Kind {
	case model.Def:
		g.If(bound().Op("==").Nil()).Block(bound().Op("=").Map(id("Name")).Id("Name").Values())
		g.Add(bound()).Index(id("x")).Op("=").Id("y")
		g.Return(jen.True())
	case model.Use:
		g.If(jen.List(id("paired"), id("ok")).Op(":=").Add(bound()).Index(id("x")), id("ok")).Block(id("x").Op("=").Id("paired"))
		g.Return(id("x").Op("==").Id("y"))
	case model.List:
		g.Return(jen.Qual("slices", "EqualFunc").Call(id("x"), id("y"), id("v").Dot(t.Elem.Name)))
	case model.Sum:
		g.Add(switchVariants(t, compareVariant))
		g.Return(isNil("y"))
	default:
		if t.Pointer {
			g.If(isNil("x").Op("||").Add(isNil("y"))).Block(jen.Return(id("x").Op("==").Id("y")))
		}
		var terms []jen.Code
		for _, field := range t.Fields {
			if !field.Blind {
				terms = append(terms, compareValues(field.Type, id("x").Dot(field.Name), id("y").Dot(field.Name)))
			}
		}
		g.Return(joined("&&", terms, jen.True()))
	}
}

func compareValues(t *model.Type, x, y *jen.Statement) jen.Code {
	switch {
	case !t.IsLeaf():
		return visit(t, x, y)
	case t.Kind == model.List:
		return jen.Qual("slices", "Equal").Call(x, y)
	case t.Pointer:
		return jen.Qual("reflect", "DeepEqual").Call(x, y)
	default:
		return x.Op("==").Add(y)
	}
}
