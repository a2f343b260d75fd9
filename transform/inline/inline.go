package inline

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/simplify"
)

// Pass inlines and simplifies, and removes what is then unused.
var Pass = transform.Pass{Name: "inline", From: ir.SOACs, To: ir.SOACs, Run: run}

// inliner holds the program as it stands between two levels of the call graph. It
// does not change while a level is worked on.
type inliner struct {
	funs      map[string]*ir.Fun
	constants map[string]*ir.Constant
	globals   map[ir.Name]ir.Param
	verdicts  map[string]verdict
	// known gives the literal, or the other global, that a global stands for.
	known map[ir.Name]ir.Atom
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	in := &inliner{
		funs: prog.FunsByName(), constants: map[string]*ir.Constant{}, globals: prog.Globals(),
		verdicts: map[string]verdict{}, known: map[ir.Name]ir.Atom{},
	}
	for _, level := range calls.Of(prog).Levels() {
		if err := in.level(ctx, level); err != nil {
			return nil, err
		}
	}
	result := &ir.Program{Entries: prog.Entries}
	result.Funs = list.Map(prog.Funs, func(fun *ir.Fun) *ir.Fun { return in.funs[fun.Name] })
	for _, c := range prog.Constants {
		if reached := in.constants[c.Fun]; reached != nil {
			result.Constants = append(result.Constants, reached)
		}
	}
	return simplify.Trim(ctx, result)
}

func (in *inliner) level(ctx *transform.Context, nodes []*calls.Node) error {
	nodes = slices.DeleteFunc(nodes, func(n *calls.Node) bool {
		in.verdicts[n.Fun.Name] = verdict{chosen: hasOneUse(n)}
		return hasOneUse(n)
	})
	funs := list.Map(nodes, func(n *calls.Node) *ir.Fun { return n.Fun })
	verdicts := make([]verdict, len(nodes))
	err := ctx.Each(funs, func(i int, fun *ir.Fun) error {
		if len(nodes[i].Callees) > 0 {
			fun = in.expandCalls(fun)
		}
		if len(in.known) > 0 {
			fun = ir.Substituter(in.known).Fun(fun)
		}
		funs[i] = simplify.BeforeTrimming(ctx, fun, in.funs, in.globals)
		if verdicts[i] = in.judge(nodes[i], funs[i]); verdicts[i].barred {
			funs[i] = new(*funs[i])
			funs[i].Attrs = append(slices.Clip(fun.Attrs), "noinline")
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, n := range nodes {
		in.funs[n.Fun.Name], in.verdicts[n.Fun.Name] = funs[i], verdicts[i]
		if n.Constant != nil {
			in.settle(n)
		}
	}
	return nil
}

// expandCalls returns a function without calls of the chosen ones.
func (in *inliner) expandCalls(fun *ir.Fun) *ir.Fun {
	result := *fun
	fresh := func() ir.Name {
		result.Names++
		return ir.Name(result.Names)
	}
	var m *ir.Mapper
	var appendExpanded func(out, stms []*ir.Stm) []*ir.Stm
	appendExpanded = func(out, stms []*ir.Stm) []*ir.Stm {
		for _, stm := range stms {
			if call, ok := stm.Exp.(*ir.Call); ok && in.verdicts[call.Fun].chosen && !stm.HasAttr("noinline") {
				out = appendExpanded(out, instantiate(stm, in.funs[call.Fun], fresh))
			} else {
				out = append(out, m.Stm(stm))
			}
		}
		return out
	}
	m = ir.BodyMapper(func(body *ir.Body) *ir.Body {
		return &ir.Body{Stms: appendExpanded(make([]*ir.Stm, 0, len(body.Stms)), body.Stms), Results: body.Results}
	})
	result.Body = m.Body(fun.Body)
	return &result
}

// settle takes from a constant the globals whose values are known by now.
func (in *inliner) settle(n *calls.Node) {
	fun := *in.funs[n.Fun.Name]
	constant := &ir.Constant{Fun: fun.Name}
	results, body := fun.Results, fun.Body
	fun.Results, fun.Body = nil, &ir.Body{Stms: body.Stms}
	sizes := map[ir.Name]ir.Atom{}
	for i, global := range n.Constant.Globals {
		if value := body.Results[i]; value.Name <= 0 && len(n.Sites) == 0 {
			in.known[global.Name], sizes[results[i].Name] = value, value
			continue
		}
		global = ir.Substitute(global, in.known)
		in.globals[global.Name] = global
		constant.Globals = append(constant.Globals, global)
		fun.Results = append(fun.Results, ir.Substitute(results[i], sizes))
		fun.Body.Results = append(fun.Body.Results, body.Results[i])
	}
	in.funs[fun.Name], in.constants[fun.Name] = &fun, constant
}
