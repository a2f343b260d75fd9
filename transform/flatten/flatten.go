package flatten

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/internal/distribute"
	"github.com/futhgo/futhgo/transform/internal/sequential"
	"github.com/futhgo/futhgo/transform/simplify"
)

// Pass flattens irregular nests.
var Pass = passWith(grain{piece: 128, stretch: 32, small: 1024, frames: 32})

// grain holds the lengths at which work is cut up.
type grain struct {
	// piece is the most elements of a segment that are left to one thread.
	piece int64
	// stretch is how many neighbouring elements share a first guess at their segment.
	stretch int64
	// small is the most elements for which a loop that holds parallelism runs in a thread.
	small int64
	// frames is the room that a thread's stack has at first.
	frames int64
}

func passWith(g grain) transform.Pass {
	return transform.Pass{Name: "flatten", From: ir.SOACs, To: ir.SOACs, Optional: true,
		Run: func(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) { return run(ctx, prog, g) }}
}

// program is what the flattening of every function shares.
type program struct {
	grain
	ctx *transform.Context
	// funs has the functions as threads would run them, and the lifted ones.
	funs    map[string]*ir.Fun
	globals map[ir.Name]ir.Param
	graph   *calls.Graph
	callees *regularity.Program
	// nestedSites counts the calls of each function that are under a parallel construct.
	nestedSites map[string]int
	isLarge     map[string]bool
	lifted      map[string][]*lifted
	// stacked has each recursive function as a loop, or nil if it cannot be one; see stack.go.
	stacked map[string]*ir.Fun
	// routines has those that are in use; see routines.go.
	routines map[string]*ir.Fun
	added    []*ir.Fun
}

// flattener works on one function.
type flattener struct {
	*program
	fun *ir.Fun
	b   *ir.Builder
	// name is that of the function that is being made.
	name string
	// These analyse the function as it was before flattening, when first called.
	classes func() *alias.Classes
	facts   func() *ranges.Facts
	defs    func() uses.Definitions
	*distribute.Distributor
	places map[ir.Name]place
	// aliases has in one class the arrays that may share memory, in the code so far distributed.
	aliases alias.Partition
	// repeats is set in the body of a loop, where a copy of its state would be made in every trip.
	repeats bool
	// siblings has the group of each statement whose calls are made with those of others; see siblings.go.
	siblings map[*ir.Stm][]*ir.Stm
	// strand is the one that is running, if any; see strands.go.
	strand *strand
	// inThreads says, by its first result, where each version of a loop is to run; see threads.go.
	inThreads map[ir.Name]bool
	// lifting is the instance that the function is being lifted for, if any.
	lifting regularity.Instance
	// inSequence is set in a nest whose source wants its irregular parts sequential.
	inSequence bool
	// sharesRoutines is set in a nest that has many kernels.
	sharesRoutines bool
	thresholds     int
	changed        bool
}

func run(ctx *transform.Context, prog *ir.Program, g grain) (*ir.Program, error) {
	prog = withTailsAsLoops(prog)
	p := &program{
		grain: g, ctx: ctx, funs: prog.FunsByName(), globals: prog.Globals(), graph: calls.Of(prog),
		lifted: map[string][]*lifted{}, stacked: map[string]*ir.Fun{}, routines: map[string]*ir.Fun{},
	}
	p.nestedSites, p.isLarge = p.graph.NestedSites(), regularity.Large(p.graph)
	p.callees = regularity.NewProgram(p.funs, p.graph, p.isLarge, func(fun *ir.Fun) regularity.Survey { return p.flattenerFor(fun).survey() })
	for _, node := range p.graph.BottomUp {
		p.funs[node.Fun.Name] = p.markParts(node.Fun)
	}
	// hosted has the version that the host runs of each function that it calls.
	hosted := map[string]*ir.Fun{}
	var visit func(name string)
	visit = func(name string) {
		if hosted[name] != nil {
			return
		}
		if hosted[name] = p.funs[name]; p.graph.Node(name) != nil {
			hosted[name] = p.onHost(p.funs[name])
		}
		byHost, _ := calls.In(hosted[name].Body)
		for _, site := range byHost {
			visit(site.Callee)
		}
	}
	for _, node := range p.graph.BottomUp {
		if node.IsEntry || node.Constant != nil {
			visit(node.Fun.Name)
		}
	}
	if !slices.ContainsFunc(prog.Funs, func(fun *ir.Fun) bool { return hosted[fun.Name] != nil && hosted[fun.Name] != fun }) {
		return prog, inline.CheckUnfolding(p.graph)
	}
	out := p.assemble(prog, hosted)
	funs, before := out.FunsByName(), prog.FunsByName()
	out, err := ctx.EachFun(out, func(fun *ir.Fun) (*ir.Fun, error) {
		if fun == before[fun.Name] {
			return fun, nil
		}
		return simplify.Fun(ctx, fun, funs, p.globals), nil
	})
	if err != nil {
		return nil, err
	}
	out = transform.Prune(out)
	return out, inline.CheckUnfolding(calls.Of(out))
}

// assemble puts the host's versions of functions in place of the originals. Where
// threads still call an original, the host's version stands beside it.
func (p *program) assemble(prog *ir.Program, hosted map[string]*ir.Fun) *ir.Program {
	all := slices.Concat(prog.Funs, p.added)
	byThreads := map[string]bool{}
	var reach func(sites []calls.Site)
	reach = func(sites []calls.Site) {
		for _, site := range sites {
			if !byThreads[site.Callee] {
				byThreads[site.Callee] = true
				reach(slices.Concat(calls.In(p.funs[site.Callee].Body)))
			}
		}
	}
	for _, fun := range all {
		if hosted[fun.Name] != nil {
			_, sites := calls.In(hosted[fun.Name].Body)
			reach(sites)
		}
	}
	names := map[string]string{}
	for _, fun := range prog.Funs {
		if own := hosted[fun.Name]; own != nil && own != p.funs[fun.Name] && byThreads[fun.Name] {
			names[fun.Name] = transform.UnusedName(fun.Name+"_flat", p.funs)
		}
	}
	redirect := func(stm *ir.Stm) *ir.Stm {
		if call, ok := stm.Exp.(*ir.Call); ok && names[call.Fun] != "" {
			return stm.With(&ir.Call{Fun: names[call.Fun], Args: call.Args})
		}
		return stm
	}
	out := *prog
	out.Funs = nil
	for _, fun := range all {
		own := hosted[fun.Name]
		if own == nil || byThreads[fun.Name] {
			out.Funs = append(out.Funs, fun)
		}
		if name := names[fun.Name]; name != "" {
			own = new(*own)
			own.Name = name
		} else if own == nil || byThreads[fun.Name] {
			continue
		}
		if body := ir.MapOnHost(own.Body, redirect); body != own.Body {
			own = new(*own)
			own.Body = body
		}
		out.Funs = append(out.Funs, own)
	}
	return &out
}

func (p *program) flattenerFor(fun *ir.Fun) *flattener {
	b := ir.BuilderFor(fun, p.globals)
	return &flattener{
		program: p, fun: fun, name: fun.Name, b: b, Distributor: distribute.New(b, p.funs),
		classes: sync.OnceValue(func() *alias.Classes { return alias.ClassesOf(fun, p.funs) }),
		facts:   sync.OnceValue(func() *ranges.Facts { return ranges.Of(fun, p.globals) }),
		defs:    sync.OnceValue(func() uses.Definitions { return uses.DefinitionsIn(fun.Body) }),
		places:  map[ir.Name]place{}, aliases: alias.Partition{}, siblings: map[*ir.Stm][]*ir.Stm{}, inThreads: map[ir.Name]bool{},
	}
}

// survey starts one of thread code in the nest that is being flattened.
func (f *flattener) survey() regularity.Survey {
	return regularity.Survey{Builder: f.b, Callees: f.callees, Given: f.Varies, IsShort: f.isShort, InThread: true, Sequential: f.inSequence}
}

// onHost returns a function with the nests that it starts flattened.
func (p *program) onHost(fun *ir.Fun) *ir.Fun {
	nested := p.callees.IsRecursive(fun.Name)
	ir.EachOnHost(fun.Body, func(stm *ir.Stm) {
		nested = nested || writesParts(stm) ||
			ir.IsSOAC(stm.Exp) && !p.callees.IsPlain(stm.Exp)
	})
	if !nested {
		return fun
	}
	f := p.flattenerFor(fun)
	if body := f.hostBody(fun.Body); f.changed {
		return f.b.Finish(fun, body)
	}
	return fun
}

func (f *flattener) hostBody(body *ir.Body) *ir.Body {
	return f.b.Rebuild(f.withSiblingsTogether(body, f.divides), func(stm *ir.Stm) {
		if group := f.group(stm); len(group) > 1 {
			f.outermostCalls(group)
		} else if len(group) == 1 {
			f.host(stm)
		}
	})
}

// host emits a statement that is in no nest.
func (f *flattener) host(stm *ir.Stm) {
	switch {
	case writesParts(stm):
		f.at(stm, func() { f.outermostParts(stm) })
	case ir.IsControl(stm.Exp):
		m := ir.Mapper{OnBody: f.hostBody}
		f.b.Emit(m.Stm(stm))
	case !ir.IsSOAC(stm.Exp) || stm.HasAttr("sequential"):
		f.b.Emit(stm)
	case stm.HasAttr("sequential_outer"):
		f.onHostInstead(func() { sequential.Outer(f.b, stm) })
	default:
		f.at(stm, func() { f.versions(stm) })
	}
}

// onHostInstead flattens the code that build emits in place of a statement.
func (f *flattener) onHostInstead(build func()) {
	for _, stm := range f.b.Collect(build) {
		f.host(stm)
	}
}

// at gives what build emits the position and the certificates of stm.
func (f *flattener) at(stm *ir.Stm, build func()) {
	defer f.b.Under(stm.Pos, slices.Concat(f.b.Certs, stm.Certs))()
	build()
}

// outermost flattens the body of a construct that is in no nest. The construct
// itself stays, and runs the regular statements at the end of that body.
func (f *flattener) outermost(stm *ir.Stm) {
	f.changed = true
	axis, body := ir.AxisAndBody(stm.Exp)
	s := f.spaceOf(axis)
	f.inSequence, f.sharesRoutines = wantsSequence(stm), f.isBulky(body)
	f.distribute(s, body)
	f.inSequence = false
	axis, body = f.kernel(s, ir.Just(body.Results...))
	f.b.Emit(over(stm, axis, body))
}

// over returns a sweep or scatter like stm, with this axis and body.
func over(stm *ir.Stm, axis ir.Axis, body *ir.Body) *ir.Stm {
	if e, ok := stm.Exp.(*ir.Sweep); ok {
		return stm.With(&ir.Sweep{Scans: e.Scans, Reduces: e.Reduces, Axis: axis, Body: body})
	}
	return stm.With(&ir.Scatter{Targets: stm.Exp.(*ir.Scatter).Targets, Axis: axis, Body: body})
}

func (f *flattener) note(stm *ir.Stm, text string) {
	f.ctx.Note(transform.Note{Pos: stm.Pos, Topic: transform.Versions, Text: text})
}

var (
	i64  = ir.Scalar(prim.I64)
	flag = ir.Scalar(prim.Bool)
	unit = ir.Scalar(prim.Unit)
)
