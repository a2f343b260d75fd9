package extract

import (
	"fmt"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/distribute"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// Pass extracts kernels.
var Pass = transform.Pass{Name: "extract", From: ir.SOACs, To: ir.GPU, Run: run}

// Intra is the name that disables intra-group versions, as if they were a pass.
const Intra = "intragroup"

// program is what the extraction of every function shares.
type program struct {
	ctx     *transform.Context
	funs    map[string]*ir.Fun
	globals map[ir.Name]ir.Param
	graph   *calls.Graph
	// onDevice holds the functions that a kernel may call.
	onDevice map[string]*deviceFun
	// callees holds those that parallel constructs reach, if they are not recursive.
	callees map[string]*callee
	// large has those that must not be inlined for their size.
	large map[string]bool
	// added are the functions that were made for threads to call.
	added []*ir.Fun
}

// extractor works on one function.
type extractor struct {
	*program
	b          *ir.Builder
	name       string
	thresholds int
	// notes are on the code that is kept so far.
	notes []transform.Note
	// inGroup is set while the "host" is a workgroup, whose kernels are its
	// threads at work.
	inGroup bool
	// replicates has the arrays that repeat a value, which may be neutral elements.
	replicates uses.Definitions
	// existing has the arrays that the host can name.
	existing cost.Existing
	// forks has an extractor for each large nest that is left for later, when they all run
	// in parallel. It is nil inside a nest.
	forks map[ir.Exp]*extractor
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	prog = transform.Prune(prog)
	p := &program{ctx: ctx, funs: prog.FunsByName(), globals: prog.Globals(), graph: calls.Of(prog)}
	p.findDeviceFunctions()

	// Only what is still called is extracted, a round for each depth of calls.
	extracted := map[string]*ir.Fun{}
	var round []*ir.Fun
	reach := func(name string) {
		if extracted[name] == nil {
			extracted[name], round = p.funs[name], append(round, p.funs[name])
		}
	}
	for _, node := range p.graph.BottomUp {
		if node.IsEntry || node.Constant != nil {
			reach(node.Fun.Name)
		}
	}
	callers := ir.Walker{OnCall: func(call *ir.Call) bool { reach(call.Fun); return false }}
	for len(round) > 0 {
		funs := round
		if err := ctx.Each(funs, func(i int, fun *ir.Fun) error { funs[i] = p.function(fun); return nil }); err != nil {
			return nil, err
		}
		round = nil
		for _, fun := range funs {
			extracted[fun.Name] = fun
			callers.Body(fun.Body)
		}
	}
	out := *prog
	out.Funs = nil
	for _, fun := range slices.Concat(p.added, prog.Funs) {
		if extracted[fun.Name] != nil {
			out.Funs = append(out.Funs, extracted[fun.Name])
		}
	}
	return transform.Prune(&out), nil
}

func (p *program) function(fun *ir.Fun) *ir.Fun {
	if fun.PerThread {
		return fun
	}
	out := *p.prepare(fun, false)
	x := &extractor{program: p, b: ir.BuilderFor(&out, p.globals), name: fun.Label(), replicates: uses.Definitions{}}
	x.existing.Add(out.Params...)
	for _, global := range ir.Free(&out) {
		x.existing.Add(p.globals[global])
	}
	x.forks = map[ir.Exp]*extractor{}
	out.Body = x.hostBody(x.makeAtomic(out.Body))
	x.tell()
	isForked := func(e ir.Exp) bool { return x.forks[e] != nil }
	out = *x.b.Fork(x.b.Finish(&out, out.Body), isForked, p.ctx.Tasks(fun.Name), func(b *ir.Builder, stm *ir.Stm) {
		fork := x.forks[stm.Exp]
		fork.b = b
		fork.host(stm)
		fork.tell()
	})
	if len(p.added) > 0 {
		out.Body = p.callTwins(out.Body, false)
	}
	return &out
}

func (x *extractor) tell() {
	for _, note := range x.notes {
		x.ctx.Note(note)
	}
}

// largeNest is the number of statements beyond which a nest is worth a fork.
const largeNest = 100

func (x *extractor) hostBody(body *ir.Body) *ir.Body {
	defer x.existing.Enter()()
	return x.b.Rebuild(body, x.host)
}

func (x *extractor) hostStms(stms []*ir.Stm) {
	for _, stm := range stms {
		x.host(stm)
	}
}

// host emits a statement that is in no nest.
func (x *extractor) host(stm *ir.Stm) {
	x.noteReplicates(stm)
	defer x.existing.Add(stm.Results...)
	switch {
	case x.forks != nil && ir.IsSOAC(stm.Exp) && ir.Exceeds(stm, largeNest):
		name := fmt.Sprint(x.name, ".nest_", len(x.forks)+1)
		x.forks[stm.Exp] = &extractor{program: x.program, name: name, replicates: maps.Clone(x.replicates), existing: x.existing.Clone()}
		x.b.Emit(stm)
	case ir.IsSOAC(stm.Exp):
		inParallel := !stm.HasAttr("sequential") && !stm.HasAttr("sequential_outer")
		if inParallel && x.tryNest(stm, func(f *nestExtractor, stm *ir.Stm) { f.parallel(nest{}, stm) }) {
			return
		}
		if stm.HasAttr("sequential") && x.tryNest(stm, (*nestExtractor).onOneThread) {
			return
		}
		x.hostStms(x.b.Collect(func() { sequential.Outer(x.b, stm) }))
	case ir.Is[*ir.Contribute](stm) && x.tryNest(stm, (*nestExtractor).onOneThread):
	case !x.inGroup && x.onlyScansMemory(stm) && x.tryNest(stm, (*nestExtractor).onOneThread):
	case x.inGroup && x.hasTwin(stm) && x.tryNest(stm, (*nestExtractor).onOneThread):
	case ir.IsControl(stm.Exp):
		_, state, _ := ir.LoopOf(stm.Exp)
		x.existing.Add(state...)
		m := ir.Mapper{OnBody: x.hostBody}
		x.b.Emit(m.Stm(stm))
	default:
		x.b.Emit(stm)
	}
}

// tryNest emits what extract makes of stm, unless that turns out irregular.
func (x *extractor) tryNest(stm *ir.Stm, extract func(*nestExtractor, *ir.Stm)) bool {
	defer x.b.Under(stm.Pos, stm.Certs)()
	defer func(forks map[ir.Exp]*extractor) { x.forks = forks }(x.forks)
	x.forks = nil
	f := &nestExtractor{extractor: x, Distributor: distribute.New(x.b, x.funs), expansions: map[*distribute.Recipe]expansion{}, sharing: alias.Partition{}}
	defer x.existing.Enter()()
	x.existing.Add(stm.Results...)
	f.pinAccumulators(stm)
	own := stm.With(ir.Copied(x.b, stm.Exp))
	body, ok := f.attempt(func() []ir.Atom { extract(f, own); return nil })
	if ok {
		x.b.Splice(body)
	} else if ir.IsSOAC(stm.Exp) {
		x.note(stm, "runs as a host loop around parallel kernels: "+f.refused)
	}
	return ok
}

// onlyScansMemory reports whether stm is a sequential loop that reads arrays to
// compute scalars. On the host it would wait for the device at every read.
func (x *extractor) onlyScansMemory(stm *ir.Stm) bool {
	if _, _, body := ir.LoopOf(stm.Exp); body == nil || ir.HasArray(stm.Results) || !ir.Any(stm, ir.Is[*ir.Index]) {
		return false
	}
	return !ir.Any(stm, func(s *ir.Stm) bool {
		device := x.deviceCallee(s)
		return ir.Is[*ir.Trace](s) || device != nil && device.parallel || regularity.IsParallel(x.b, s) || len(ir.AliasingOf(s.Exp, x.funs).Consumed) > 0
	})
}

func (x *extractor) thresholdName(version ir.Version) string {
	x.thresholds++
	return fmt.Sprintf("%s.%v_%d", x.name, version, x.thresholds)
}
