package lower

import (
	"fmt"
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/lastuse"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// lowerer translates one function, for the host or for the device, or else one statement of
// it that launches kernels.
type lowerer struct {
	*program
	fun *ir.Fun
	b   *code.Builder
	// bindings is indexed by local name. An operator is lowered several times, and each time
	// binds its names afresh. Statements that are lowered in parallel bind different names.
	bindings []binding

	// The host's own code fills these.

	// launches are the statements that launch kernels, which are left for later.
	launches []task
	guards   cost.Guards
	// needless has the names of the thresholds that are imp.Tunable.Needless.
	needless map[string]bool
	// clock estimates the time of versions.
	clock     func() *cost.Clock
	estimates map[*ir.If]*estimate
	// arithmetic has the sums, products and maxima of i64s so far.
	arithmetic uses.Definitions
	// deferredFills has the replicate, if any, that comes just before a target's histogram.
	deferredFills map[ir.Name]*ir.Replicate

	// kernelPrefix and kernelNumber go into the names of the present statement's kernels.
	kernelPrefix string
	kernelNumber int
	// group is set inside an intra-group kernel.
	group *group
	// locks are those of the present kernel's accumulators.
	locks kernels.Locks
}

// binding is what a name has become. Arrays and units have no value.
type binding struct {
	param *ir.Param
	value build.Value
	// arena is set for the results of an arena.
	arena *arenaResult
}

func (p *program) newLowerer(fun *ir.Fun, stage imp.Stage, kernelPrefix string) *lowerer {
	return &lowerer{
		program: p, fun: fun, b: code.New(fun.Name, p.entries[fun.Name], stage, p.options), kernelPrefix: kernelPrefix,
		bindings: make([]binding, fun.Names+1), arithmetic: uses.Definitions{}, deferredFills: map[ir.Name]*ir.Replicate{},
	}
}

func (l *lowerer) function() {
	b, fun := l.b, l.fun
	b.Pos = fun.Pos
	l.bindAll(fun.Params, l.variables(fun.Params, b.Param))
	results := l.variables(fun.Results, b.Declare)
	for _, result := range results {
		b.Result(result)
	}
	var deaths *lastuse.Body
	if !b.OnDevice() {
		l.guards = cost.GuardsIn(fun)
		l.clock = sync.OnceValue(func() *cost.Clock { return cost.NewClock(fun, l.globals) })
		analyses := []func(){
			l.estimateVersions,
			func() { deaths, l.needless = lastuse.Of(fun), needlessThresholds(fun, l.guards) },
		}
		l.ctx.Tasks(fun.Name)(len(analyses), func(i int) { analyses[i]() })
	} else if l.roles[fun.Name].fallible {
		b.MakeFallible()
	}
	b.Guard(func() {
		l.statements(fun.Body, deaths)
		b.SetAll(results, l.values(fun.Body.Results))
	})
}

// later has a statement that launches kernels lowered after the rest of the function.
func (l *lowerer) later(lower func(*lowerer)) {
	fork := *l
	fork.b, fork.kernelNumber = l.b.Fork(), len(l.launches)+1
	l.launches = append(l.launches, task{&fork, func(fork *lowerer) {
		fork.bindings = l.bindings // which may have grown since
		lower(fork)
		fork.locks.Release(fork.b)
	}})
}

// kernelName names the present statement's kernel, as in main_map_3.
func (l *lowerer) kernelName(kind string) code.KernelName {
	if l.b.OnDevice() {
		panic(fmt.Sprintf("%v: device code launches a %s", l.b.Pos, kind))
	}
	return code.KernelName{ID: fmt.Sprintf("%s_%s_%d", l.kernelPrefix, kind, l.kernelNumber), Kind: kind}
}

// variableType returns the type of the variable that holds a value, if one does.
// A block of units is empty, but is passed around like any other, since entry
// points have a block for every array. Private memory is the device's when a
// function that kernels call runs on the host; elsewhere nothing passes it.
func variableType(t ir.Type) (elem prim.Type, space imp.Space, ok bool) {
	switch {
	case t.IsBlock() && t.Elem == prim.Unit:
		return prim.U8, imp.Device, true
	case t.IsBlock():
		return t.Elem, imp.Device, true
	}
	return t.Elem, imp.NoSpace, t.IsScalar() && t.Elem != prim.Unit
}

// variables declares a variable for each of params that needs one.
func (l *lowerer) variables(params []ir.Param, declare func(string, prim.Type, imp.Space) build.Value) (variables []build.Value) {
	for _, p := range params {
		if t, space, ok := variableType(p.Type); ok {
			variables = append(variables, declare(p.Hint, t, space))
		}
	}
	return variables
}

func (l *lowerer) bind(p *ir.Param, value build.Value) {
	l.bindings[p.Name] = binding{param: p, value: value}
}

// bindAll binds params, given the values of those that have one.
func (l *lowerer) bindAll(params []ir.Param, values []build.Value) {
	for i := range params {
		var value build.Value
		if _, _, ok := variableType(params[i].Type); ok {
			value, values = values[0], values[1:]
		}
		l.bind(&params[i], value)
	}
}

func (l *lowerer) lookup(name ir.Name) binding {
	if name > 0 {
		if l.bindings[name].param == nil {
			panic(fmt.Sprintf("%v: name %d is not bound", l.b.Pos, name))
		}
		return l.bindings[name]
	}
	global := l.globals[name]
	found := binding{param: &global}
	if decl, ok := l.options.Globals[imp.Name(name)]; ok {
		found.value = build.Variable(decl)
	}
	return found
}

// value returns a scalar or a block, and nothing for an array or a unit.
func (l *lowerer) value(a ir.Atom) build.Value {
	switch {
	case a.IsVar():
		return l.lookup(a.Name).value
	case a.Const.Type == prim.Unit:
		return build.Value{}
	}
	return build.Const(a.Const)
}

// values returns the values of the atoms that have one.
func (l *lowerer) values(atoms []ir.Atom) []build.Value {
	return slices.DeleteFunc(list.Map(atoms, l.value), func(v build.Value) bool { return !v.Exists() })
}

// factors returns the factors of a term.
func (l *lowerer) factors(t ir.Term) []build.Value {
	if t.Coeff == 1 && len(t.Factors) > 0 {
		return l.values(t.Factors)
	}
	return append(l.values(t.Factors), build.Int(t.Coeff))
}

func (l *lowerer) poly(p ir.Poly) build.Value {
	sum := build.Int(0)
	for _, t := range p.Terms {
		sum = sum.Add(build.Product(l.factors(t)...))
	}
	return sum
}
