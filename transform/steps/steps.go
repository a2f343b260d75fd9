package steps

import (
	"fmt"
	"sync"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/globals"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/doubles"
)

// Pass gives loops a version of one workgroup.
var Pass = transform.Pass{Name: "steps", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

// program is what the work on all functions shares.
type program struct {
	ctx     *transform.Context
	funs    map[string]*ir.Fun
	globals map[ir.Name]ir.Param
	callees func() map[string]*callee
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	p := &program{ctx: ctx, funs: prog.FunsByName(), globals: prog.Globals()}
	p.callees = sync.OnceValue(func() map[string]*callee { return p.studyCallees(prog) })
	onDevice := sync.OnceValue(func() map[string][]ir.Param { return globals.OfDeviceFunctions(prog) })
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		if fun.PerThread || !hasLoopOverArrays(fun.Body) {
			return fun, nil
		}
		if _, calledByKernels := onDevice()[fun.Name]; calledByKernels {
			return fun, nil
		}
		v := &versioner{program: p, fun: fun, b: ir.BuilderFor(fun, p.globals), guards: cost.GuardsIn(fun), inlinable: maxInlined}
		v.origins = alias.OriginsIn(fun.Body, false)
		if body := v.body(fun.Body, 0); v.thresholds > 0 {
			return v.b.Finish(fun, body), nil
		}
		return fun, nil
	})
}

func isLoop(stm *ir.Stm) bool { return ir.Is[*ir.For](stm) || ir.Is[*ir.While](stm) }

// anyOnHost reports whether test holds for a statement of n that is in no kernel.
func anyOnHost(n ir.Node, test func(*ir.Stm) bool) (found bool) {
	w := ir.Walker{OnParam: func(ir.Param) bool { return false }}
	w.OnStm = func(stm *ir.Stm) bool {
		found = found || test(stm)
		return !found && ir.IsControl(stm.Exp)
	}
	w.Node(n)
	return found
}

func hasLoopOverArrays(body *ir.Body) bool {
	return anyOnHost(body, func(stm *ir.Stm) bool { return isLoop(stm) && effects.Any(stm, effects.Arrays|effects.Calls) })
}

// movingState returns the arrays that a loop does not keep in one place.
func movingState(origins *alias.Origins, stm *ir.Stm) (moving []ir.Param) {
	_, state, body := ir.LoopOf(stm.Exp)
	for i, p := range state {
		if p.IsArray() && !origins.Keeps(state, body, i) {
			moving = append(moving, p)
		}
	}
	return moving
}

// versioner works on one function.
type versioner struct {
	*program
	fun     *ir.Fun
	b       *ir.Builder
	origins *alias.Origins
	guards  cost.Guards
	// inlinable is how many more statements of callees its kernels may take.
	inlinable  int
	thresholds int
}

// outerVersions is how many loops of a nest get a version, apart from the innermost.
const outerVersions = 2

// body rewrites host code that is inside so many loops.
func (v *versioner) body(body *ir.Body, depth int) *ir.Body {
	return v.b.Rebuild(body, func(stm *ir.Stm) {
		if !ir.IsControl(stm.Exp) {
			v.b.Emit(stm)
			return
		}
		inner := depth
		if isLoop(stm) {
			inner++
		}
		m := ir.BodyMapper(func(body *ir.Body) *ir.Body { return v.body(body, inner) })
		if (depth < outerVersions || !anyOnHost(stm.Exp, v.isCandidate)) && v.isCandidate(stm) && (depth != 1 || !isShort(stm)) {
			v.versions(stm, m.Stm(stm), depth > 0)
		} else {
			v.b.Emit(m.Stm(stm))
		}
	})
}

// fewTrips is the most for which a loop directly inside another is left to that one's version. Its own
// would save few launches, and hides from coalescing where the loop's arrays go.
const fewTrips = 4

func isShort(loop *ir.Stm) bool {
	e, counted := loop.Exp.(*ir.For)
	return counted && cost.AtMost(ir.PolyOf(e.Trips), fewTrips)
}

// isCandidate reports whether stm is a loop in which the host would launch kernels, or
// would itself work on the elements of arrays.
func (v *versioner) isCandidate(stm *ir.Stm) bool {
	return isLoop(stm) && anyOnHost(stm, func(inner *ir.Stm) bool {
		switch e := inner.Exp.(type) { // partial
		case *ir.Call:
			return v.callees()[e.Fun].hasArrays
		case *ir.Update:
			return v.b.TypeOf(e.Value).IsArray()
		case *ir.For, *ir.While:
			return len(movingState(v.origins, inner)) > 0 && effects.Any(inner, effects.Consumes)
		default:
			return effects.Of(inner).Has(effects.Writes | effects.Allocates)
		}
	})
}

// versions emits the choice between one workgroup for a loop, and the host's own form of it.
func (v *versioner) versions(loop, onHost *ir.Stm, repeated bool) {
	b := v.b
	defer b.Under(loop.Pos, nil)()
	c := &copier{versioner: v, reshapes: uses.Definitions{}}
	var own *ir.Stm
	var after []*ir.Stm
	var results []ir.Atom
	var taken measure
	var obstacle string
	ahead := b.Collect(func() {
		if own, obstacle = c.copyForGroup(loop); obstacle == "" {
			results = ir.Atoms(own.Results)
			own, after = v.withoutExchanges(own)
			taken, obstacle = v.measure(own, repeated)
		}
	})
	if obstacle == "" && doubles.In(b, own) && !v.hasDoublesOnDevice(own) {
		obstacle = "it would be the first to need f64 of the device"
	}
	if obstacle != "" {
		v.ctx.Note(transform.Note{Pos: loop.Pos, Topic: transform.Versions, Text: "has no version of one workgroup, so the host takes each step: " + obstacle})
		b.Emit(onHost)
		return
	}
	b.Emit(ahead...)
	v.thresholds++
	name := fmt.Sprintf("%s.%v_%d", v.fun.Label(), ir.Steps, v.thresholds)
	small := b.Let("", ir.Scalar(prim.Bool), &ir.Threshold{Name: name, Version: ir.Steps, HidesIntra: c.hidesIntra, Parallelism: taken.stepsInLaunch})
	b.Emit(&ir.Stm{Certs: loop.Certs, Results: loop.Results, Pos: loop.Pos, Exp: &ir.If{
		Cond: small,
		Then: b.Body(func() []ir.Atom {
			return b.Inline(&ir.Body{Stms: after, Results: results}, ir.Bindings(own.Results, launches(b, own, taken)))
		}),
		Else: b.Body(func() []ir.Atom {
			results := b.Like(ir.Atoms(loop.Results))
			b.Emit(onHost.Binding(results, onHost.Exp))
			return ir.Atoms(results)
		}),
	}})
}

// hasDoublesOnDevice also looks at what the copy of a loop has inlined.
func (v *versioner) hasDoublesOnDevice(own *ir.Stm) bool {
	return doubles.OnDevice(&ir.Fun{Body: &ir.Body{Stms: []*ir.Stm{own}}}) || doubles.OnDevice(v.fun)
}
