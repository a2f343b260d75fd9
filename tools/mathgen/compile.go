package main

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/lower"
	"github.com/futhgo/futhgo/transform/simplify"
)

// compile lowers a program of scalar functions, with every call inlined. Futhark has no way to say Mad,
// so the function multiply_add stands for it.
func compile(program *ir.Program) (*imp.Program, error) {
	for _, fun := range program.Funs {
		if fun.Attrs = []string{"inline"}; fun.Label() == "multiply_add" {
			result := fun.Results[0]
			fun.Names++
			result.Name = ir.Name(fun.Names)
			mad := &ir.Stm{Results: []ir.Param{result}, Exp: &ir.Apply{Op: prim.Mad, Type: result.Type.Elem, Args: ir.Atoms(fun.Params)}}
			fun.Body = &ir.Body{Stms: []*ir.Stm{mad}, Results: []ir.Atom{result.Atom()}}
		}
	}
	ctx := &transform.Context{Verify: check.Program}
	program, err := ctx.Run([]transform.Pass{inline.Pass, ifConversion, simplify.Pass}, program)
	if err != nil {
		return nil, err
	}
	// Without arrays, the stages do not differ.
	program.Stage = ir.Mem
	lowered, _, err := lower.Program(ctx, program)
	return lowered, err
}

// selectLimit is the most operations that the arms of a branch may have between them for
// both to be computed. It is above the simplifier's, since neighbouring threads often
// disagree on a branch here, and then a device runs both arms anyway.
const selectLimit = 16

// ifConversion turns small branches into selects. Nothing in the library can fail.
var ifConversion = transform.Pass{Name: "if-conversion", Run: func(ctx *transform.Context, program *ir.Program) (*ir.Program, error) {
	return ctx.EachFun(program, func(fun *ir.Fun) (*ir.Fun, error) {
		var m ir.Mapper
		m.OnBody = func(body *ir.Body) *ir.Body {
			converted := &ir.Body{Results: body.Results}
			for _, stm := range m.InBody(body).Stms {
				converted.Stms = append(converted.Stms, withoutBranch(stm)...)
			}
			return converted
		}
		return m.Fun(fun), nil
	})
}}

func withoutBranch(stm *ir.Stm) []*ir.Stm {
	branch, ok := stm.Exp.(*ir.If)
	if !ok {
		return []*ir.Stm{stm}
	}
	both := slices.Concat(branch.Then.Stms, branch.Else.Stms)
	if len(both) > selectLimit || slices.ContainsFunc(both, func(stm *ir.Stm) bool { return ir.IsControl(stm.Exp) }) {
		return []*ir.Stm{stm}
	}
	for i, result := range stm.Results {
		choice := &ir.Apply{Op: prim.Select, Type: result.Type.Elem, Args: []ir.Atom{branch.Cond, branch.Then.Results[i], branch.Else.Results[i]}}
		both = append(both, &ir.Stm{Results: []ir.Param{result}, Exp: choice})
	}
	return both
}
