package tile

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/tiling"
)

// Pass marks the kernels to tile.
var Pass = transform.Pass{Name: "tile", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

// tiler works on one function.
type tiler struct {
	ctx *transform.Context
	b   *ir.Builder
	// worth holds, for the condition of a branch, what the points in its first arm count for.
	worth map[ir.Name]int64
	tiled map[*ir.Stm]tiled
}

// tiled is a kernel with its mark, and what each of its points counts for.
type tiled struct {
	kernel *ir.Stm
	worth  int64
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	globals := prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		t := &tiler{b: ir.HostBuilderFor(fun, globals), worth: map[ir.Name]int64{}}
		t.tiled = transform.Survey(ctx, t.b, fun, func(b *ir.Builder, kernel *ir.Stm) tiled { return (&tiler{ctx: ctx, b: b}).kernel(kernel) })
		body := t.body(fun.Body, 0)
		if len(t.worth) == 0 {
			return fun, nil
		}
		return t.b.Finish(fun, t.b.Rewrite(body, t.favourTiles)), nil
	})
}

// body tiles the kernels of host code. Guard is the condition of the branch whose first arm it is, if any.
func (t *tiler) body(body *ir.Body, guard ir.Name) *ir.Body {
	var host ir.Mapper
	host.OnIf = func(e *ir.If) *ir.If {
		return &ir.If{Cond: e.Cond, Then: t.body(e.Then, e.Cond.Name), Else: t.body(e.Else, 0)}
	}
	host.OnStm = func(stm *ir.Stm) *ir.Stm {
		if made := t.tiled[stm]; made.kernel != nil {
			t.worth[guard] = max(t.worth[guard], made.worth)
			return made.kernel
		}
		if ir.IsControl(stm.Exp) {
			return host.InStm(stm)
		}
		return stm
	}
	return host.Body(body)
}

func (t *tiler) kernel(stm *ir.Stm) (none tiled) {
	kernel, isMap := stm.Exp.(*ir.SegMap)
	if !isMap || kernel.Group != nil || len(kernel.Space) == 0 || kernel.Space[len(kernel.Space)-1].Size.Is(1) ||
		!slices.ContainsFunc(kernel.Body.Stms, ir.Is[*ir.For]) {
		return none
	}
	plan, rows := choose(kernel)
	if !plan.IsProduct() && !plan.Staged(0) && !plan.SuitsCPU() {
		return none
	}
	if reason := t.obstacle(kernel); reason != "" {
		t.note(stm, plan, "is not tiled: "+reason, false)
		return none
	}
	t.note(stm, plan, describe(plan), true)
	marked := *kernel
	marked.Tile = &ir.Tile{Rows: rows}
	if plan.IsProduct() {
		marked.Body = contractProducts(kernel.Body, plan)
	}
	return tiled{stm.With(&marked), worthOf(plan)}
}

// choose prefers the innermost axis that makes the kernel a product.
func choose(kernel *ir.SegMap) (plan *tiling.Plan, rows int) {
	for rows = len(kernel.Space) - 2; rows >= 0; rows-- {
		if plan = tiling.Of(kernel, rows); plan.IsProduct() {
			return plan, rows
		}
	}
	return tiling.Of(kernel, tiling.NoRows), tiling.NoRows
}

func (t *tiler) obstacle(kernel *ir.SegMap) string {
	large := func(p ir.Param) bool { return !cost.FitsPrivate(p.Type) }
	switch {
	case ir.Contributes(kernel):
		return "it writes to an accumulator"
	case ir.Any(kernel.Body, func(stm *ir.Stm) bool {
		return (ir.Is[*ir.Call](stm) || effects.MayAllocate(t.b, stm) || ir.IsControl(stm.Exp)) && slices.ContainsFunc(stm.Results, large)
	}):
		return "each thread makes an array that is too large for its registers, or of no fixed size"
	}
	return ""
}

func describe(plan *tiling.Plan) string {
	switch {
	case plan.IsProduct():
		return "is tiled like a matrix product: in shared memory and registers on a GPU, and in registers on a CPU"
	case !plan.SuitsCPU():
		return "is tiled through shared memory on a GPU"
	case plan.Staged(0):
		return "is tiled through shared memory on a GPU; on a CPU a thread may take several points"
	}
	return "is tiled on a CPU, where a thread takes several points"
}

// note names the arrays that the points of a tile share.
func (t *tiler) note(stm *ir.Stm, plan *tiling.Plan, text string, isTiled bool) {
	if !t.ctx.Explaining() {
		return
	}
	var shared []string
	for _, loop := range plan.Loops {
		for _, stage := range loop.Stages {
			ir.Each(&ir.Body{Stms: stage.Stms}, func(stm *ir.Stm) {
				if effects.IsLoad(stm) {
					if hint := t.b.Lookup(stm.Exp.(*ir.Index).Array).Hint; hint != "" && !slices.Contains(shared, hint) {
						shared = append(shared, hint)
					}
				}
			})
		}
	}
	if len(shared) > 0 {
		text += " (its points share " + strings.Join(shared, ", ") + ")"
	}
	t.ctx.Note(transform.Note{Pos: stm.Pos, Topic: transform.Access, Text: text, IsGain: isTiled, Axes: len(ir.SpaceOf(stm.Exp))})
}
