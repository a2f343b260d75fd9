package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// instance is an IR function that stands for some calls of a source function.
// Each array parameter comes directly after one for each of its sizes, and the
// results are the decided sizes and then the leaves.
type instance struct {
	fun *ir.Fun
	// result is a value to put the leaves in. It is nil while the results are not
	// known, which for a function that is not recursive is until it is finished.
	result    value
	sizes     int
	unused    []bool // the parameters that were dropped, if any
	recursive bool
	// hasKernels is set if it holds parallelism and does not recurse. Only then are its calls counted.
	hasKernels bool
	calls      int
}

// call emits a call of the instance for c. It returns nil if there can be none.
func (f *function) call(c *closure) value {
	var reached []ir.Atom
	packer := f.newCopier(func(a ir.Atom) ir.Atom {
		reached = append(reached, a)
		return a
	})
	packed := packer.closure(c)
	packer.noteFlag(f.unsafe)
	packer.noteFlag(f.watched)
	for _, attr := range f.attrs {
		packer.key = append(append(packer.key, attr...), ' ')
	}
	target := f.instances[string(packer.key)]
	if target == nil {
		if c.code.instances++; c.code.instances > limits.Instances {
			panic(limits.TooManyInstances(f.blamed(), "`"+c.code.name+"`"))
		}
		target = &instance{recursive: c.code.recursive}
		f.instances[string(packer.key)] = target
		f.define(f, target, packed)
	}
	if target.result == nil {
		return nil
	}

	if target.hasKernels {
		target.calls++
		f.callsKernels = true
		f.steps += 2 * kernelSteps
		c.code.isCommon = c.code.isCommon || target.calls == manyCalls
	}

	var args []ir.Atom
	var certs []ir.Name
	for _, a := range reached {
		args = append(append(args, f.dims(a)...), a)
		certs = append(certs, f.proof(f.dims(a)...)...)
	}
	args = without(args, target.unused)
	subst := map[ir.Name]ir.Atom{}
	for i, param := range target.fun.Params {
		isSize := func(result ir.Param) bool { return slices.Contains(result.Type.Shape, param.Atom()) }
		if !args[i].IsVar() && slices.ContainsFunc(target.fun.Results, isSize) {
			args[i] = f.fitForTypes(args[i])
		}
		subst[param.Name] = args[i]
	}
	results := f.emit(f.instantiate(target.fun.Results, subst), &ir.Call{Fun: target.fun.Name, Args: args}, certs...)
	return withAtoms(target.result, results[target.sizes:])
}

// define elaborates the instance for a call that the caller has packed.
func (p *program) define(caller *function, target *instance, packed *closure) {
	code := packed.code
	f := p.newFunction()
	f.at, f.attrs, f.unsafe, f.watched = code.span, caller.attrs, caller.unsafe, caller.watched
	fun := &ir.Fun{Name: f.funName(code.name), Attrs: code.attrs, Pos: position(code.span, nil)}
	target.fun = fun
	c := caller.newCopier(func(a ir.Atom) ir.Atom {
		return f.addParam(fun, caller.elem(a), len(caller.dims(a)))
	}).closure(packed)
	f.unnamed(fun.Params)
	params := f.mark()

	f.finish(fun, f.body(func() []ir.Atom {
		env := f.enter(c)
		for i, param := range code.params {
			f.star(fun.Params, param.Info().Type, c.args[i], env)
		}
		s := f.resolve(code.result, env)
		leaves := s.leaves()
		var state *handover
		declare := func(dim func(i, d int) ir.Atom) {
			state = f.resultLayout(leaves, params, dim)
			fun.Results, target.sizes = state.params, state.sizes
			target.result = s.from(ir.Atoms(state.params[state.sizes:]))
			f.star(fun.Results, code.result, target.result, env)
		}
		if code.recursive {
			declare(func(i, d int) ir.Atom {
				a, _ := f.peek(leaves[i].dims[d])
				return a
			})
		}
		list := atoms(f.fit(code.result, f.eval(code.body, env), env))
		if !code.recursive {
			declare(func(i, d int) ir.Atom { return f.dims(list[i])[d] })
		}
		return f.pass(state, list)
	}))
	if !code.recursive {
		target.dropUnused()
		target.hasKernels = ir.Any(fun.Body, ir.Is[*ir.Sweep]) || f.callsKernels
	}
}

// dropUnused drops the parameters that the function ignores. A closure captures
// whole records, and the ignored fields may have been consumed already.
func (target *instance) dropUnused() {
	fun := target.fun
	used := make([]bool, fun.Names+1)
	uses := ir.Walker{OnUse: func(name ir.Name) { used[max(name, 0)] = true }}
	uses.Body(fun.Body)
	uses.ParamList(fun.Results)
	target.unused = make([]bool, len(fun.Params))
	for i, param := range slices.Backward(fun.Params) {
		if target.unused[i] = !used[param.Name]; used[param.Name] {
			uses.Param(param)
		}
	}
	fun.Params = without(fun.Params, target.unused)
}

func without[T any](list []T, dropped []bool) (kept []T) {
	for i, x := range list {
		if dropped == nil || !dropped[i] {
			kept = append(kept, x)
		}
	}
	return kept
}

// addParam adds a parameter to fun, after one for each of its sizes.
func (f *function) addParam(fun *ir.Fun, elem prim.Type, rank int) ir.Atom {
	t := ir.Scalar(elem)
	for range rank {
		size := f.sizeParam()
		fun.Params, t.Shape = append(fun.Params, size), append(t.Shape, size.Atom())
	}
	param := f.b.Param("", t)
	fun.Params = append(fun.Params, param)
	return param.Atom()
}

// resultLayout lays out a function's results. dim gives the atom of a size, if
// it is known; the function decides those that its callers cannot name.
func (f *function) resultLayout(leaves []leafShape, lastParam ir.Name, dim func(i, d int) ir.Atom) *handover {
	state := &handover{}
	var values []ir.Param
	var decided []ir.Atom
	for i, l := range leaves {
		dims, varying := make([]ir.Atom, len(l.dims)), make([]int, len(l.dims))
		for d := range dims {
			dims[d], varying[d] = dim(i, d), -1
			known := dims[d] != ir.Atom{}
			if known && dims[d].Name <= lastParam {
				continue
			}
			at := slices.Index(decided, dims[d])
			if at < 0 || !known {
				at, decided, state.params = len(decided), append(decided, dims[d]), append(state.params, f.sizeParam())
			}
			dims[d], varying[d] = state.params[at].Atom(), at
		}
		state.varying = append(state.varying, varying)
		values = append(values, f.b.Param("", ir.Type{Elem: l.elem, Shape: dims}))
	}
	state.sizes = len(state.params)
	state.params = append(state.params, values...)
	return state
}
