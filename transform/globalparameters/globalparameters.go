package globalparameters

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
)

// Pass adds the parameters.
var Pass = transform.Pass{Name: "globalparams", From: ir.GPU, To: ir.GPU, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	needs := globals.OfDeviceFunctions(prog)
	if len(needs) == 0 {
		return prog, nil
	}
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		passing := ir.Mapper{OnCall: func(call *ir.Call) *ir.Call {
			if len(needs[call.Fun]) == 0 {
				return call
			}
			scalars, arrays := split(needs[call.Fun])
			return &ir.Call{Fun: call.Fun, Args: slices.Concat(ir.Atoms(scalars), call.Args, ir.Atoms(arrays))}
		}}
		if fun = passing.Fun(fun); len(needs[fun.Name]) == 0 {
			return fun, nil
		}
		note(ctx, fun, needs[fun.Name])
		return withParams(fun, needs[fun.Name]), nil
	})
}

func split(params []ir.Param) (scalars, arrays []ir.Param) {
	if i := slices.IndexFunc(params, ir.Param.IsArray); i >= 0 {
		return params[:i], params[i:]
	}
	return params, nil
}

// withParams returns fun with a parameter in place of each of the globals.
func withParams(fun *ir.Fun, needed []ir.Param) *ir.Fun {
	local := map[ir.Name]ir.Atom{}
	params := make([]ir.Param, len(needed))
	for i, global := range needed {
		params[i] = ir.Param{Name: ir.Name(fun.Names + 1 + i), Type: ir.Substitute(global.Type, local), Hint: global.Hint}
		local[global.Name] = params[i].Atom()
	}
	out := *ir.Substitute(fun, local)
	scalars, arrays := split(params)
	out.Params, out.Names = slices.Concat(scalars, out.Params, arrays), fun.Names+len(params)
	return &out
}

func note(ctx *transform.Context, fun *ir.Fun, needed []ir.Param) {
	var names []string
	for _, global := range needed {
		names = list.AppendNew(names, "`"+global.Hint+"`")
	}
	ctx.Note(transform.Note{Pos: fun.Pos, Topic: transform.Calls, Text: "is given " + strings.Join(names, ", ") + " as parameters, since threads call it"})
}
