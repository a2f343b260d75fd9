package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/futhgo/futhgo/irgen/internal/model"
)

// stageCheck emits Illegal, a Walker with a hook for each limited node:
//
//	v.OnAlloc = func(x *Alloc) bool { if stage != Mem { found = "Alloc" }; return found == "" }
func stageCheck(f *jen.File, s *model.Schema) {
	function(f, "Illegal names a node or field in x that has no place at this stage, or returns\nthe empty string.").
		Id("Illegal").Params(id("x").Id("Node"), param("stage", s.Stage)).Params(id("found").String()).BlockFunc(func(g *jen.Group) {
		g.Var().Id("v").Id("Walker")
		for _, t := range s.Types {
			if checks := stageChecks(t); len(checks) > 0 {
				g.Id("v").Dot("On" + t.Name).Op("=").Func().Params(param("x", t)).Bool().Block(
					append(checks, jen.Return(id("found").Op("==").Lit("")))...)
			}
		}
		g.Id("v").Dot("Node").Call(id("x"))
		g.Return(id("found"))
	})
}

func stageChecks(t *model.Type) (checks []jen.Code) {
	check := func(what string, stages []string, conditions ...jen.Code) {
		for _, stage := range stages {
			conditions = append(conditions, id("stage").Op("!=").Id(stage))
		}
		if len(stages) > 0 {
			checks = append(checks, jen.If(joined("&&", conditions, nil)).Block(id("found").Op("=").Lit(what)))
		}
	}
	check(t.Name, t.Stages)
	for _, field := range t.Fields {
		check(t.Name+"."+field.Name, field.Stages, isSet(field.Type, id("x").Dot(field.Name)))
	}
	return checks
}
