package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/sequential"
	"github.com/futhgo/futhgo/transform/simplify"
)

// A function on scalars serves the host and threads alike. Any other that threads
// call gets a sequential twin, a thread function, and the calls that end up
// inside kernels go to that.
//
// A thread's memory is allocated before the launch, so the sizes of the twin's
// arrays must be parameters. Those that the function computes move to its callers:
//
//	f(n) { m = n+1; xs: [m] = ... }   becomes   f_sized(n, m) { xs: [m] = ... }

// callee is what is known of a function that a parallel construct reaches.
type callee struct {
	// obstacle says why threads cannot call it, if they cannot.
	obstacle string
	// parallel is set if inlining it would offer a nest more parallelism.
	parallel bool
	// wrapper, if it computes sizes, does only that and calls the rest.
	wrapper *ir.Fun
}

// deviceFun is a function that threads can call.
type deviceFun struct {
	// twin is the name to call in a kernel.
	twin string
	// sizes are the parameters on which the memory that it needs depends.
	sizes []int
	// allocates is set if it needs any memory, and private if a thread's own will do.
	allocates, private bool
	// large is set if it needs more than its arguments and results take.
	large    bool
	parallel bool
}

const holdsParallelWork = "it holds parallelism"

// findDeviceFunctions fills onDevice and callees.
func (p *program) findDeviceFunctions() {
	p.onDevice, p.callees, p.large = map[string]*deviceFun{}, map[string]*callee{}, regularity.Large(p.graph)
	isArray := func(name ir.Name) bool { return p.globals[name].Type.IsArray() }
	needsTwin := func(stm *ir.Stm) bool { return ir.IsSOAC(stm.Exp) || ir.HasArray(stm.Results) || p.needsHost(stm) }
	for _, node := range p.graph.BottomUp {
		fun := node.Fun
		if len(node.Sites) > 0 && !node.Recursive && !ir.HasArray(fun.Params) && !ir.Any(fun.Body, needsTwin) &&
			!slices.ContainsFunc(ir.Free(fun), isArray) {
			p.onDevice[fun.Name], p.callees[fun.Name] = &deviceFun{twin: fun.Name, private: true}, &callee{}
		}
	}
	for _, site := range p.graph.ByThreads() {
		p.study(p.graph.Node(site.Callee))
	}
}

// study makes a twin for a function and for those that it calls, where one may be used.
func (p *program) study(node *calls.Node) {
	fun := node.Fun
	if node.Recursive || p.callees[fun.Name] != nil {
		return
	}
	for _, inner := range node.Callees {
		p.study(inner)
	}
	c := &callee{parallel: regularity.HoldsParallelism(ir.BuilderFor(fun, p.globals), fun.Body, p) || ir.Any(fun.Body, func(stm *ir.Stm) bool {
		call, ok := stm.Exp.(*ir.Call)
		return ok && p.callees[call.Fun] != nil && p.callees[call.Fun].parallel
	})}
	p.callees[fun.Name] = c
	if c.parallel && !slices.ContainsFunc(node.Sites, func(call *ir.Stm) bool { return p.isKept(call, fun) }) {
		c.obstacle = holdsParallelWork
		return
	}
	sized, wrapper := p.withoutSizes(p.prepare(fun, true))
	twin := p.twinOf(sized)
	device, obstacle := p.judge(twin)
	if c.obstacle = obstacle; obstacle != "" {
		return
	}
	if c.wrapper = wrapper; wrapper != nil {
		p.add(sized)
	}
	twin.Body = p.callTwins(twin.Body, true)
	p.add(twin)
	device.parallel = c.parallel
	p.onDevice[sized.Name] = device
}

func (p *program) add(fun *ir.Fun) { p.funs[fun.Name], p.added = fun, append(p.added, fun) }

// sourceName undoes the numbering of instances.
func sourceName(fun *ir.Fun) string {
	return strings.TrimSuffix(strings.TrimRight(fun.Name, "0123456789"), "_")
}

// sizeArgs returns the arguments on which the memory for a call depends.
func (p *program) sizeArgs(stm *ir.Stm) (sizes []ir.Atom) {
	if device := p.deviceCallee(stm); device != nil {
		for _, i := range device.sizes {
			sizes = append(sizes, stm.Exp.(*ir.Call).Args[i])
		}
	}
	return sizes
}

// memorySizes returns the values on which the memory that fun needs may depend.
func (p *program) memorySizes(b *ir.Builder, fun *ir.Fun) (sizes []ir.Atom) {
	ir.Each(fun.Body, func(stm *ir.Stm) {
		sizes = append(sizes, p.sizeArgs(stm)...)
		if !effects.IsView(stm) || effects.MayAllocate(b, stm) {
			for _, result := range stm.Results {
				sizes = append(sizes, result.Type.Shape...)
			}
		}
	})
	for _, value := range fun.Body.Results {
		sizes = append(sizes, b.TypeOf(value).Shape...)
	}
	return sizes
}

// withoutSizes makes parameters of the sizes that fun computes from its own, and
// lets the types of its results name them. If that changes anything, the wrapper
// has fun's signature and calls the new function.
func (p *program) withoutSizes(fun *ir.Fun) (sized, wrapper *ir.Fun) {
	b := ir.BuilderFor(fun, p.globals)
	inside := variance.BoundIn(fun.Body)
	sizes := p.memorySizes(b, fun)
	invariant, _ := inside.TakeArithmetic(fun.Body)
	arithmetic := uses.NeededFor(&ir.Body{Stms: invariant}, sizes...)
	wanted := uses.In(&ir.Body{Stms: arithmetic, Results: sizes})

	sized = new(*fun)
	sized.Results = slices.Clone(fun.Results)
	known, renamed := map[ir.Name]ir.Atom{}, false
	for i, result := range fun.Results {
		sized.Results[i].Type = ir.Substitute(result.Type, known)
		renamed = renamed || !sized.Results[i].Type.Same(result.Type)
		if value := fun.Body.Results[i]; !inside[value.Name] {
			known[result.Name] = value
		}
	}
	if len(arithmetic) == 0 && !renamed {
		return fun, nil
	}
	sized.Name = transform.UnusedName(fun.Name+"_sized", p.funs)
	for _, stm := range arithmetic {
		sized.Params = append(slices.Clip(sized.Params), stm.Results[0])
	}
	sized.Body = ir.Without(fun.Body, func(stm *ir.Stm) bool { return slices.Contains(arithmetic, stm) })

	call := &ir.Stm{Exp: &ir.Call{Fun: sized.Name, Args: ir.Atoms(sized.Params)}}
	wrapper = new(*fun)
	wrapper.Body = &ir.Body{Stms: append(arithmetic, call)}
	for _, result := range sized.Results {
		own := b.Param(result.Hint, result.Type)
		value, isKnown := known[result.Name]
		if !isKnown || value.IsVar() && wanted[value.Name] == 0 || result.Type.IsArray() {
			value = own.Atom()
		}
		call.Results, wrapper.Body.Results = append(call.Results, own), append(wrapper.Body.Results, value)
	}
	wrapper.Names = b.Names()
	return sized, wrapper
}

// twinOf returns fun as sequential code. Its array results are fresh, since the
// caller provides their memory.
func (p *program) twinOf(fun *ir.Fun) *ir.Fun {
	b := ir.BuilderFor(fun, p.globals)
	twin := *fun
	twin.Name, twin.Results = transform.UnusedName(fun.Name+"_thread", p.funs), slices.Clone(fun.Results)
	twin.PerThread = true
	twin.Body = b.Body(func() []ir.Atom {
		values := slices.Clone(b.Splice(sequential.Body(b, fun.Body)))
		for i, result := range fun.Results {
			if result.Type.IsArray() && !result.Unique {
				values[i], twin.Results[i].Unique = b.Copy(values[i]), true
			}
		}
		return values
	})
	twin.Names = b.Names()
	return simplify.Fun(p.ctx, &twin, p.funs, p.globals)
}

// passesOnAtTimes reports whether a large result takes the place of a parameter in some calls, but not in all.
func (p *program) passesOnAtTimes(fun *ir.Fun) bool {
	consumed := list.Filter(fun.Params, func(param ir.Param) bool { return param.Unique && !cost.FitsPrivate(param.Type) })
	if len(consumed) == 0 {
		return false
	}
	origins, trails := alias.PlacesIn(fun, p.funs)
	return slices.ContainsFunc(fun.Body.Results, func(value ir.Atom) bool {
		behind := trails.Behind([]ir.Name{value.Name})
		return slices.ContainsFunc(consumed, func(param ir.Param) bool { return behind[param.Name] && origins.Of(value.Name) != param.Name })
	})
}

// judge says what a thread needs to call a twin, or why it cannot.
func (p *program) judge(twin *ir.Fun) (device *deviceFun, obstacle string) {
	x := &extractor{program: p, b: ir.BuilderFor(twin, p.globals)}
	if obstacle = x.obstacleToThreads(twin.Body); obstacle != "" {
		return nil, obstacle
	}
	for _, param := range slices.Concat(twin.Params, twin.Results) {
		if param.Type.IsArray() && param.Type.Elem == prim.Unit {
			return nil, "it takes or returns an array without data"
		}
	}
	inside := variance.BoundIn(twin.Body)
	ir.Record(inside, twin.Results, true)
	if slices.ContainsFunc(twin.Results, func(result ir.Param) bool { return inside.Varies(result.Type) }) {
		return nil, "it decides the size of its result"
	}
	if p.passesOnAtTimes(twin) {
		return nil, "it returns an array that it consumes on some paths only, where it would have to copy it"
	}
	device = &deviceFun{twin: twin.Name, private: x.needsOnlyPrivate(twin.Body) && fitPrivate(twin.Results)}
	ir.Any(twin.Body, func(stm *ir.Stm) bool {
		// Such a result would be passed on as a block, and a parameter's may be in any space.
		if ir.IsControl(stm.Exp) && slices.ContainsFunc(stm.Results, func(r ir.Param) bool { return inside.Varies(r.Type) }) {
			obstacle = fmt.Sprintf("a branch or loop at %v decides the size of an array", stm.Pos)
		}
		if x.flattensToUpdate(twin, stm) {
			obstacle = fmt.Sprintf("at %v it flattens an argument to update it, which takes a copy unless the layout is known", stm.Pos)
		}
		device.allocates = device.allocates || x.allocates(stm) || ir.IsControl(stm.Exp) && ir.HasArray(stm.Results)
		return obstacle != ""
	})
	device.allocates = device.allocates || ir.HasArray(twin.Results)
	obstacle = cmp.Or(obstacle, x.judgeMemory(twin, device))
	sizes := p.memorySizes(x.b, twin)
	for i, param := range twin.Params {
		if slices.Contains(sizes, param.Atom()) {
			device.sizes = append(device.sizes, i)
		}
	}
	return device, obstacle
}

func (x *extractor) flattensToUpdate(twin *ir.Fun, stm *ir.Stm) bool {
	if !ir.Is[*ir.Reshape](stm) || !effects.MayAllocate(x.b, stm) {
		return false
	}
	flow := alias.FlowIn(twin.Body, x.funs)
	behind := flow.Behind(ir.Names(stm.Results))
	return flow.Consumed()[stm.Results[0].Name] && slices.ContainsFunc(twin.Params, func(p ir.Param) bool { return behind[p.Name] && !cost.FitsPrivate(p.Type) })
}

// judgeMemory finds out whether a twin is large. Its caller provides its memory whether or
// not it is used, so a large array under a branch or loop is an obstacle.
func (x *extractor) judgeMemory(twin *ir.Fun, device *deviceFun) (obstacle string) {
	x.existing.Add(slices.Concat(twin.Params, twin.Results)...)
	isLarge := func(stm *ir.Stm) bool {
		callee := x.deviceCallee(stm)
		return callee != nil && callee.large || (x.allocates(stm) || ir.IsControl(stm.Exp)) && slices.ContainsFunc(stm.Results, func(p ir.Param) bool {
			return !x.existing.Covers(p.Type.Shape, func(ir.Atom) bool { return false })
		})
	}
	for _, stm := range twin.Body.Stms {
		device.large = device.large || isLarge(stm)
		if x.existing.Add(stm.Results...); ir.Any(stm.Exp, isLarge) {
			return fmt.Sprintf("a branch or loop at %v needs memory that may never be used", stm.Pos)
		}
	}
	return ""
}

// callTwins sends the calls that threads make to the twins.
func (p *program) callTwins(body *ir.Body, inThread bool) *ir.Body {
	threads := ir.Mapper{OnCall: func(call *ir.Call) *ir.Call {
		return &ir.Call{Fun: p.onDevice[call.Fun].twin, Args: call.Args}
	}}
	if inThread {
		return threads.Body(body)
	}
	return ir.MapOnHost(body, func(stm *ir.Stm) *ir.Stm {
		if ir.IsKernel(stm.Exp) {
			return threads.Stm(stm)
		}
		return stm
	})
}

// deviceCallee returns what stm calls, if it is a call that threads can make.
func (p *program) deviceCallee(stm *ir.Stm) *deviceFun {
	if call, ok := stm.Exp.(*ir.Call); ok {
		return p.onDevice[call.Fun]
	}
	return nil
}

// hasTwin reports whether stm is a call that only one thread at a time may make.
func (p *program) hasTwin(stm *ir.Stm) bool {
	device := p.deviceCallee(stm)
	return device != nil && device.twin != stm.Exp.(*ir.Call).Fun
}
