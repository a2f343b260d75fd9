package inline

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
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
	// mayBeIrregular reports whether a function may be called in an irregular nest.
	mayBeIrregular func(fun string) bool
}

// run inlines twice if it must. Whether a nest is irregular shows only once its small
// functions are inlined, so at first each nest is taken to be.
func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	graph := calls.Of(prog)
	nested := sync.OnceValue(graph.NestedSites)
	result, withheld, err := inlineAll(ctx, prog, graph, func(fun string) bool { return nested()[fun] > 0 })
	if len(withheld) > 0 {
		irregular := calledInRaggedNests(result)
		if slices.ContainsFunc(withheld, func(fun string) bool { return !irregular[fun] }) {
			result, _, err = inlineAll(ctx, prog, graph, func(fun string) bool { return irregular[fun] })
		}
	}
	if err != nil {
		return nil, err
	}
	return simplify.Trim(ctx, result)
}

// calledInRaggedNests returns the functions that flattening will meet.
func calledInRaggedNests(prog *ir.Program) map[string]bool {
	graph, globals := calls.Of(prog), prog.Globals()
	var callees *regularity.Program
	begin := func(fun *ir.Fun) regularity.Survey {
		return regularity.Survey{Builder: ir.BuilderFor(fun, globals), Callees: callees}
	}
	callees = regularity.NewProgram(prog.FunsByName(), graph, nil, begin)
	var sites []calls.Site
	for _, node := range graph.BottomUp {
		survey := begin(node.Fun)
		ir.EachOnHost(node.Fun.Body, func(stm *ir.Stm) {
			if !ir.IsSOAC(stm.Exp) {
				return
			}
			_, inside := calls.In(&ir.Body{Stms: []*ir.Stm{stm}})
			if nest := ir.ParallelOf(stm.Exp); len(inside) > 0 && survey.Of(nest.Body, nest.Space[0].Index).Ragged() {
				sites = append(sites, inside...)
			}
		})
	}
	called := map[string]bool{}
	graph.Reach(sites, func(site calls.Site) { called[site.Callee] = true })
	return called
}

// inlineAll also returns the functions that it has left only because they may be irregular.
func inlineAll(ctx *transform.Context, prog *ir.Program, graph *calls.Graph, mayBeIrregular func(string) bool) (_ *ir.Program, withheld []string, _ error) {
	in := &inliner{
		funs: prog.FunsByName(), constants: map[string]*ir.Constant{}, globals: prog.Globals(),
		verdicts: map[string]verdict{}, known: map[ir.Name]ir.Atom{}, mayBeIrregular: mayBeIrregular,
	}
	for _, level := range graph.Levels() {
		if err := in.level(ctx, level); err != nil {
			return nil, nil, err
		}
	}
	result := &ir.Program{Entries: prog.Entries}
	for _, fun := range prog.Funs {
		result.Funs = append(result.Funs, in.funs[fun.Name])
		if in.verdicts[fun.Name].withheld {
			withheld = append(withheld, fun.Name)
		}
	}
	for _, c := range prog.Constants {
		if reached := in.constants[c.Fun]; reached != nil {
			result.Constants = append(result.Constants, reached)
		}
	}
	return result, withheld, nil
}

func (in *inliner) level(ctx *transform.Context, nodes []*calls.Node) error {
	var funs []*ir.Fun
	nodes = slices.DeleteFunc(nodes, func(n *calls.Node) bool {
		in.verdicts[n.Fun.Name] = verdict{chosen: hasOneUse(n)}
		return hasOneUse(n)
	})
	for _, n := range nodes {
		funs = append(funs, n.Fun)
	}
	verdicts := make([]verdict, len(nodes))
	err := ctx.Each(funs, func(i int, fun *ir.Fun) error {
		if len(nodes[i].Callees) > 0 {
			fun = in.expandCalls(fun)
		}
		if len(in.known) > 0 {
			fun = ir.Substituter(in.known).Fun(fun)
		}
		funs[i] = simplify.BeforeTrimming(ctx, fun, in.funs, in.globals, len(nodes[i].Sites) > 0)
		verdicts[i] = in.judge(nodes[i], funs[i])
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
	var m ir.Mapper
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
	m.OnBody = func(body *ir.Body) *ir.Body {
		return &ir.Body{Stms: appendExpanded(make([]*ir.Stm, 0, len(body.Stms)), body.Stms), Results: body.Results}
	}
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
