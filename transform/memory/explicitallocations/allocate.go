package explicitallocations

import (
	"fmt"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// Pass makes memory explicit.
var Pass = transform.Pass{Name: "allocate", From: ir.GPU, To: ir.Mem, Run: run}

// allocator works on one function. The builder knows each array's place.
type allocator struct {
	ctx     *transform.Context
	b       *ir.Builder
	origins *alias.Origins
	scratch scratchSizes
	// tuned holds the tuning parameters.
	tuned map[ir.Name]bool
	// given has the arrays that the function is given.
	given cost.Existing
	// conventions are those of the thread functions.
	conventions map[string]*convention
	// stridedBlocks are those that the host's branches and loops pass with strides.
	stridedBlocks map[ir.Name]bool
	// spares has the places of the arrays that are built in a loop's spare buffer.
	spares map[ir.Name]*ir.Place
	// kernel is set inside one, and in a thread function.
	kernel *kernel
	// alone is set inside a OneGroup, and its steps.
	alone *loneGroup
}

type kernel struct {
	inside variance.Inside
	// group is set for the code that all threads of a workgroup run together.
	group bool
	// usesPrivate is false where a branch or loop must pass on whatever block it
	// is given, which it cannot do with a private one.
	usesPrivate bool
	// small are the types of tuned size that the host has found to fit there.
	small []ir.Type
	// passedBlocks are those that a branch or loop decides, and so may be any.
	passedBlocks map[ir.Name]bool
	// deciders has the branch or loop that decides each of them.
	deciders map[ir.Name]*ir.Stm
	// givenBlocks are a thread function's parameters, which may be in any space.
	givenBlocks map[ir.Name]bool
	// checked has the certificates of the concatenations that the host has checked.
	checked map[ir.Name][]ir.Name
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	placed := *prog
	placed.Constants = placeGlobals(prog)
	globals, tuned := placed.Globals(), tunedGlobals(prog)
	external := map[string]bool{}
	for _, entry := range prog.Entries {
		external[entry.Fun] = true
	}
	for _, constant := range prog.Constants {
		external[constant.Fun] = true
	}
	conventions := map[string]*convention{}
	start := func(b *ir.Builder, fun *ir.Fun) *allocator {
		a := &allocator{ctx: ctx, b: b, conventions: conventions, stridedBlocks: map[ir.Name]bool{}, spares: map[ir.Name]*ir.Place{}}
		a.origins = alias.NewOrigins(a.takenFor)
		a.origins.Add(fun.Body)
		a.given.Add(fun.Params...)
		a.scratch, a.tuned = scratchSizes{ir.GroupKernels(fun.Body), map[ir.Exp]ir.Atom{}}, tunedNames(fun.Body)
		maps.Copy(a.tuned, tuned)
		return a
	}
	// A caller must know what memory a thread function wants, so these go first.
	for _, node := range calls.Of(prog).BottomUp {
		if fun := node.Fun; fun.PerThread {
			conventions[fun.Name] = start(ir.BuilderFor(fun, globals), fun).threadFunction(fun)
		}
	}
	return ctx.EachFun(&placed, func(fun *ir.Fun) (*ir.Fun, error) {
		if c := conventions[fun.Name]; c != nil {
			return c.fun, nil
		}
		host := start(ir.HostBuilderFor(fun, globals), fun)
		return ctx.EachKernel(host.b, host.function(fun, external[fun.Name]), host.hostKernel), nil
	})
}

// hostKernel allocates inside a kernel, once all the arrays of the host have their places.
func (a allocator) hostKernel(b *ir.Builder, kernel *ir.Stm) {
	a.b, a.origins, a.stridedBlocks, a.spares = b, alias.NewOrigins(a.takenFor), nil, map[ir.Name]*ir.Place{}
	if ir.ArmsOf(kernel.Exp) != nil { // its results depend on its body, which is done already
		b.Emit(kernel)
	} else {
		a.launch(kernel)
	}
}

// noteCopy says that an array is copied although the source does not pay for that.
func (a *allocator) noteCopy(p ir.Param, text string) {
	a.ctx.Note(transform.Note{Pos: a.b.Pos, Topic: transform.Copies, Subject: p.Hint, Text: text})
}

func (a *allocator) home(array ir.Atom) *ir.Place { return a.b.Lookup(array.Name).Home }

func (a *allocator) statements(body *ir.Body) {
	defer a.b.Under(a.b.Pos, a.b.Certs)()
	for _, stm := range body.Stms {
		a.b.Pos = stm.Pos
		a.statement(stm)
	}
}

func (a *allocator) body(body *ir.Body) *ir.Body {
	return a.b.Body(func() []ir.Atom { a.statements(body); return body.Results })
}

// emit emits stm with another expression and these results.
func (a *allocator) emit(stm *ir.Stm, e ir.Exp, results ...ir.Param) {
	a.b.Emit(stm.Binding(results, e))
}

func at(p ir.Param, home *ir.Place) ir.Param {
	p.Home = home
	return p
}

func (a *allocator) statement(stm *ir.Stm) {
	stm = a.sizeScratch(stm)
	place := func(home *ir.Place) { a.emit(stm, stm.Exp, at(stm.Results[0], home)) }
	if !ir.Is[*ir.Call](stm) && !effects.HasBodies(stm.Exp) && !stm.Results[0].Type.IsArray() {
		a.b.Emit(stm)
		return
	}
	switch e := stm.Exp.(type) {
	case *ir.Identity, *ir.Opaque, *ir.Trace, *ir.Index, *ir.FlatIndex, *ir.Rearrange, *ir.Update, *ir.FlatUpdate, *ir.OpenAcc, *ir.CloseAcc:
		place(a.home(ir.Var(ir.SourceOf(e, 0))).Through(e))
	case *ir.Reshape:
		a.reshape(stm, ir.Var(e.Array))
	case *ir.Contribute, *ir.Fold:
		m := ir.Mapper{OnBody: a.body}
		a.emit(stm, m.Exp(e), stm.Results...)
	case *ir.Manifest:
		place(a.placeFor(stm.Results[0], e.Order))
	case *ir.ArrayLit, *ir.ArrayConst, *ir.Iota, *ir.Replicate, *ir.Scratch:
		place(a.placeFor(stm.Results[0], nil))
	case *ir.Concat:
		stm = a.checkedConcat(stm)
		place(a.placeFor(stm.Results[0], nil))
	case *ir.If:
		a.branch(stm, e)
	case *ir.OneThread:
		a.oneThread(stm, e)
	case *ir.OneGroup:
		a.oneGroup(stm, e)
	case *ir.For, *ir.While:
		a.loop(stm)
	case *ir.Call:
		a.call(stm, e)
	case *ir.SegMap, *ir.SegReduce, *ir.SegScan, *ir.SegScatter, *ir.SegHist:
		a.placeResults(a.withScratch(stm))
	case *ir.Sweep, *ir.Scatter, *ir.Derivative, *ir.CustomAdjoint,
		*ir.Apply, *ir.Convert, *ir.Bitcast, *ir.Assert, *ir.Tunable, *ir.Receipt,
		*ir.Threshold, *ir.Capacity, *ir.Coalesces, *ir.Limit, *ir.SharedNeed, *ir.Alloc, *ir.Obtainable, *ir.LayoutOf, *ir.Arena, *ir.Carve:
		panic(fmt.Sprintf("%v: %T cannot make an array at this stage", stm.Pos, e))
	}
}

// placeFor returns where a statement builds a result.
func (a *allocator) placeFor(p ir.Param, order []int) *ir.Place {
	if spare := a.spares[p.Name]; spare != nil {
		return spare
	}
	return a.fresh(p, order)
}

// fresh allocates the memory for an array, with its dimensions in this order or
// else row-major.
func (a *allocator) fresh(p ir.Param, order []int) *ir.Place {
	space, count := a.spaceFor(p.Type), elementCount(p.Type.Shape)
	if space == ir.Private && !cost.FitsPrivate(p.Type) {
		count = ir.PolyConst(cost.PrivateRoom(p.Type.Elem))
	} else if a.alone != nil && a.alone.inside.Varies(p.Type) {
		defer a.b.Under(a.b.Pos, append(slices.Clip(a.b.Certs), a.checkRoom(count)))()
		count = ir.PolyOf(a.alone.Longest)
	}
	block := a.b.Let(p.Hint, ir.BlockOf(p.Type.Elem, space), &ir.Alloc{Count: count})
	if order == nil {
		order = ir.InOrder(p.Type.Rank())
	}
	return ir.Ordered(block.Name, p.Type.Shape, order)
}

func (a *allocator) spaceFor(t ir.Type) ir.Space {
	switch k := a.kernel; {
	case k == nil, k.group && a.alone != nil:
		return ir.Device
	case k.group:
		return ir.Shared
	case k.usesPrivate && (cost.FitsPrivate(t) || slices.ContainsFunc(k.small, t.Same)):
		return ir.Private
	default:
		return ir.Device
	}
}

// copyTo copies an array to a place.
func (a *allocator) copyTo(home *ir.Place, array ir.Atom) ir.Atom {
	return a.another(array, home, &ir.Manifest{Array: array.Name})
}

func (a *allocator) copyOf(array ir.Atom) ir.Atom {
	return a.copyTo(a.fresh(a.b.Lookup(array.Name), nil), array)
}

// another binds e to a new array like this one, at home.
func (a *allocator) another(array ir.Atom, home *ir.Place, e ir.Exp) ir.Atom {
	old := a.b.Lookup(array.Name)
	p := at(a.b.Param(old.Hint, old.Type), home)
	a.b.Bind([]ir.Param{p}, e)
	return p.Atom()
}

// placeResults emits a kernel with places for its results. On the host, hostKernel does the rest.
func (a *allocator) placeResults(stm *ir.Stm) {
	results, e := slices.Clone(stm.Results), stm.Exp
	for i, p := range results {
		if dest := ir.SourceOf(e, i); dest != 0 {
			results[i].Home = a.home(ir.Var(dest))
		} else if kernel, ok := e.(*ir.SegMap); ok && kernel.Interleaved {
			dims, axes := ir.InOrder(p.Type.Rank()), len(kernel.Space)
			results[i].Home = a.placeFor(p, slices.Concat(dims[axes:], dims[:axes]))
		} else {
			results[i].Home = a.placeFor(p, nil)
		}
	}
	if scatter, ok := e.(*ir.SegScatter); ok {
		e = a.placeCurrent(*scatter)
	}
	if a.kernel != nil {
		e = a.inKernel(e, nil)
	}
	a.emit(stm, e, results...)
}

// placeCurrent puts the body's names for the destinations where those are.
func (a *allocator) placeCurrent(e ir.SegScatter) ir.Exp {
	e.Targets = slices.Clone(e.Targets)
	for t, target := range e.Targets {
		e.Targets[t].Current = slices.Clone(target.Current)
		for i, p := range target.Current {
			e.Targets[t].Current[i] = at(p, a.home(ir.Var(target.Dests[i])))
		}
		a.b.Declare(e.Targets[t].Current...)
	}
	return &e
}

func (a *allocator) oneThread(stm *ir.Stm, e *ir.OneThread) {
	a.b.DeclareAll(e)
	body, results := a.body(e.Body), slices.Clone(stm.Results)
	for i, value := range body.Results {
		if results[i].Type.IsArray() {
			results[i].Home = a.home(value)
		}
	}
	a.emit(stm, &ir.OneThread{Body: body}, results...)
}

func (a *allocator) inKernel(e ir.Exp, small []ir.Type) ir.Exp {
	a.origins.Add(e)
	inside := variance.BoundIn(e)
	varies := func(p ir.Param) bool { return inside.Varies(p.Type) }
	outer := a.kernel
	a.kernel = &kernel{inside: inside, small: small, group: ir.IsGroupKernel(e), passedBlocks: map[ir.Name]bool{}, usesPrivate: !ir.Any(e, func(stm *ir.Stm) bool {
		return ir.IsControl(stm.Exp) && slices.ContainsFunc(stm.Results, varies)
	})}
	defer func() { a.kernel = outer }()
	if outer == nil {
		if _, isMap := e.(*ir.SegMap); isMap && !a.kernel.group && cost.CrowdsPrivate(e) {
			a.kernel.usesPrivate = false
		}
		a.kernel.checked = map[ir.Name][]ir.Name{}
		a.checkConcats(e)
	}
	m := ir.Mapper{OnBody: a.body}
	return m.Exp(e)
}
