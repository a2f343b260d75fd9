package sink

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// Pass sinks in every kernel.
var Pass = transform.Pass{Name: "sink", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	return ctx.AllKernels(prog, isChoice, func(b *ir.Builder, kernel *ir.Stm) { b.Emit(inKernel(kernel)) })
}

func isChoice(stm *ir.Stm) bool {
	e, applies := stm.Exp.(*ir.Apply)
	return applies && e.Op == prim.Select || ir.Is[*ir.If](stm)
}

func inKernel(stm *ir.Stm) *ir.Stm {
	kernel, isMap := stm.Exp.(*ir.SegMap)
	switch {
	case isMap && kernel.Group != nil:
		var bodies *ir.Mapper
		bodies = ir.BodyMapper(func(body *ir.Body) *ir.Body { return bodies.InBody(withoutRepeatedReads(body)) })
		return bodies.Stm(stm)
	case ir.SpaceOf(stm.Exp) == nil || isMap && kernel.Tile != nil:
		return stm
	}
	s := &sinker{inside: variance.BoundIn(stm.Exp)}
	s.bodies.OnBody = s.body
	return s.bodies.Stm(stm)
}

// maxDepth bounds the nested bodies that are looked at, since each is walked once for
// every body around it.
const maxDepth = 12

type sinker struct {
	// inside has the kernel's own names. It overwrites no other array that it reads.
	inside variance.Inside
	bodies ir.Mapper
	depth  int
}

func isDear(stm *ir.Stm) bool { return !cost.IsCheap(stm, effects.Scalar) }

func (s *sinker) mustStay(stm *ir.Stm) bool {
	read, reads := stm.Exp.(*ir.Index)
	return reads && s.inside[read.Array] || !effects.Of(stm).Only(effects.Scalar|effects.Loads|effects.Loops)
}

// arm collects, last first, the statements that move into one. The nil arm stands
// for the body itself.
type arm struct{ stms []*ir.Stm }

func (a *arm) before(body *ir.Body) *ir.Body {
	slices.Reverse(a.stms)
	return &ir.Body{Stms: append(a.stms, body.Stms...), Results: body.Results}
}

func (s *sinker) body(body *ir.Body) *ir.Body {
	if s.depth == maxDepth {
		return body
	}
	if slices.ContainsFunc(body.Stms, isChoice) {
		body = s.distribute(withBranchesForReads(withoutRepeatedReads(body)))
	}
	s.depth++
	body = s.bodies.InBody(body)
	s.depth--
	return body
}

// distribute goes backwards, with the one place so far where each name is used.
func (s *sinker) distribute(body *ir.Body, wasteful map[ir.Name]bool) *ir.Body {
	usedIn, arms := map[ir.Name]*arm{}, map[*ir.Stm][2]*arm{}
	var place *arm
	use := func(name ir.Name) {
		if other, used := usedIn[name]; used && other != place {
			usedIn[name] = nil
		} else {
			usedIn[name] = place
		}
	}
	uses := ir.Walker{OnUse: use, OnType: func(t ir.Type) bool {
		for _, size := range t.Shape {
			usedIn[size.Name] = nil // it is computed where the passes on memory look for it
		}
		return false
	}}
	uses.AtomList(body.Results)
	var staying []*ir.Stm
	for _, stm := range slices.Backward(body.Stms) {
		place = usedIn[stm.Results[0].Name]
		if place != nil && !ir.Any(stm, s.mustStay) && !slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return usedIn[p.Name] != place }) {
			place.stms = append(place.stms, stm)
			uses.Stm(stm)
			continue
		}
		place, staying = nil, append(staying, stm)
		branch, ok := stm.Exp.(*ir.If)
		if !ok || !wasteful[stm.Results[0].Name] && !ir.Any(branch, isDear) {
			uses.Stm(stm)
			continue
		}
		use(branch.Cond.Name)
		uses.UseList(stm.Certs)
		uses.ParamList(stm.Results)
		arms[stm] = [2]*arm{{}, {}}
		for side, body := range []*ir.Body{branch.Then, branch.Else} {
			place = arms[stm][side]
			uses.Body(body)
		}
	}
	if len(staying) == len(body.Stms) {
		return body
	}
	slices.Reverse(staying)
	for i, stm := range staying {
		if own, ok := arms[stm]; ok {
			branch := stm.Exp.(*ir.If)
			staying[i] = stm.With(&ir.If{Cond: branch.Cond, Then: own[0].before(branch.Then), Else: own[1].before(branch.Else)})
		}
	}
	return &ir.Body{Stms: staying, Results: body.Results}
}
