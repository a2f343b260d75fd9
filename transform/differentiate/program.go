package differentiate

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/fusion/fuse"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/inplace"
	"github.com/futhgo/futhgo/transform/simplify"
	"github.com/futhgo/futhgo/transform/views"
)

const (
	// maxOrder bounds the derivatives of derivatives of a function that stays a call.
	// It ends the tower of a function that calls its own derivative.
	maxOrder = 5
	// A callee up to this many statements is inlined before it is differentiated. The
	// bound is loose for one with arrays, whose adjoints would cross the call whole.
	maxScalarCallee = 30
	maxArrayCallee  = 3000
	// maxSharedConstructs bounds the sweeps and scatters of one that has several callers.
	maxSharedConstructs = 64
)

// program holds the functions so far. Derivatives get their signatures when they are
// asked for, and their bodies when those are needed, which is how recursion ends.
type program struct {
	ctx        *transform.Context
	globals    map[ir.Name]ir.Param
	signatures map[string]*ir.Fun
	functions  map[string]*function
	byRequest  map[request]*function
	// nested is set if a derivative is differentiated again.
	nested bool
}

// request names a derivative of a function.
//
// In forward mode it takes the arguments and the tangents of the active ones, and gives
// the results and all their tangents.
//
// In reverse mode it takes the arguments, the sizes among the results, the adjoints of
// the seeded results, and the adjoints so far of the active arrays, which it consumes.
// It gives the adjoints of the active arguments.
type request struct {
	source  string
	reverse bool
	// direct is set for what a Derivative asks for. In reverse mode that takes no
	// adjoints so far, and gives the results too.
	direct bool
	// positions spells out the active parameters and the seeded results.
	positions string
}

type function struct {
	// fun has no body until a derivative is built.
	fun *ir.Fun
	request
	active, seeded []int
	order          int
	// sites counts the calls of it in the source.
	sites int
	// adjoint is the custom one, if any.
	adjoint *function

	prepared *ir.Fun
	// inlining is set while its body is being put in the place of a call, in reverse mode.
	building, preparing, inlining bool
}

func (p *program) newName(stem string) string {
	for n := len(p.signatures); ; n++ {
		if name := fmt.Sprintf("%s_%d", stem, n); p.signatures[name] == nil {
			return name
		}
	}
}

func (p *program) define(fun *ir.Fun) *function {
	f := &function{fun: fun}
	p.signatures[fun.Name], p.functions[fun.Name] = fun, f
	return f
}

// derived returns the signature of a derivative.
func (p *program) derived(how request, active, seeded []int) *ir.Fun {
	how.positions = fmt.Sprint(active, seeded)
	if f := p.byRequest[how]; f != nil {
		return f.fun
	}
	source := p.signatures[how.source]
	b := emitter{ir.NewBuilder(p.globals)}
	subst := map[ir.Name]ir.Atom{}
	fun := &ir.Fun{Attrs: source.Attrs, Params: b.Instances(source.Params, subst), Pos: source.Pos}
	varied, results := ir.Permuted(fun.Params, active), b.Instances(source.Results, subst)
	switch {
	case !how.reverse:
		fun.Params, fun.Results = append(fun.Params, list.Map(varied, b.twin)...), append(results, list.Map(results, b.twin)...)
		for k, i := range slices.Concat(ir.InOrder(len(source.Params)), active) {
			fun.Params[k].Unique = source.Params[i].Unique
		}
	case how.direct:
		fun.Params, fun.Results = append(fun.Params, list.Map(results, b.twin)...), append(results, list.Map(varied, b.twin)...)
	default:
		sofar := list.Map(list.Map(ir.Permuted(varied, list.Positions(varied, isArray)), b.twin), unique)
		fun.Params = slices.Concat(fun.Params, ir.Permuted(results, sizesIn(results)), list.Map(ir.Permuted(results, seeded), b.twin), sofar)
		fun.Results = list.Map(varied, b.twin)
	}
	suffix := "_jvp"
	if how.reverse {
		suffix = "_vjp"
	}
	fun.Name, fun.Results, fun.Names = p.newName(how.source+suffix), list.Map(fun.Results, unique), b.Names()
	f := p.define(fun)
	f.request, f.active, f.seeded, f.order = how, active, seeded, 1
	if from := p.functions[how.source]; from != nil {
		f.order += from.order
	}
	p.byRequest[how] = f
	return fun
}

func isArray(p ir.Param) bool { return p.Type.IsArray() }

func sizesIn(params []ir.Param) []int {
	return list.Positions(params, func(p ir.Param) bool { return isSizeIn(p, params) })
}

// built returns a function with its body, or nil if that is still in the making.
func (p *program) built(f *function) *ir.Fun {
	if f.fun.Body != nil {
		return f.fun
	} else if f.building {
		return nil
	}
	f.building = true
	defer func() { f.building = false }()
	fun := *f.fun
	b := emitter{ir.BuilderFor(&ir.Fun{Params: fun.Params, Results: fun.Results, Body: &ir.Body{}, Names: fun.Names, Pos: fun.Pos}, p.globals)}
	if f.order > maxOrder {
		fun.Body = b.tooDeep(fun.Results)
	} else {
		source := p.prepare(p.functions[f.source])
		if source == nil {
			return nil
		}
		if f.reverse {
			source = p.forReverse(source)
		}
		body := ir.Renamed(b.Builder, source.Body, ir.Bindings(source.Params, ir.Atoms(fun.Params)))
		params, more := fun.Params[:len(source.Params)], ir.Atoms(fun.Params[len(source.Params):])
		if f.reverse {
			fun.Body = p.reverseBody(b, f, body, params, more)
		} else {
			fun.Body = p.forwardBody(b, body, source.Results, ir.Permuted(params, f.active), more)
		}
	}
	fun.Names = b.Names()
	if f.fun = p.simplified(&fun, p.nested); f.reverse {
		f.fun = p.gatherContributions(p.tidy(dropCopies(f.fun, p.signatures), p.nested))
		f.fun = p.tidy(p.interchangeSums(f.fun), p.nested)
	}
	return f.fun
}

func (b emitter) tooDeep(results []ir.Param) *ir.Body {
	return b.Nested(func() []ir.Atom {
		message := fmt.Sprintf("Derivatives of a recursive or noinline function nest more than %d deep.", maxOrder)
		b.Certs = []ir.Name{b.Let("", ir.Scalar(prim.Unit), &ir.Assert{Cond: ir.Bool(false), Message: message}).Name}
		values := map[ir.Name]ir.Atom{}
		return list.Map(results, func(p ir.Param) ir.Atom {
			values[p.Name] = b.Copy(b.Alias(b.Zeros(ir.Substitute(p.Type, values))))
			return values[p.Name]
		})
	})
}

// simplified needs to know whether the function may yet be differentiated.
func (p *program) simplified(fun *ir.Fun, beforeDerivative bool) *ir.Fun {
	if beforeDerivative {
		return simplify.BeforeDerivative(p.ctx, fun, p.signatures, p.globals)
	}
	return simplify.Fun(p.ctx, fun, p.signatures, p.globals)
}

// tidy simplifies and fuses a function.
func (p *program) tidy(fun *ir.Fun, beforeDerivative bool) *ir.Fun {
	fun = p.simplified(fun, beforeDerivative)
	if !p.ctx.Enabled(fuse.Pass.Name) {
		return fun
	}
	return p.simplified(fuse.Fun(fun, p.signatures), beforeDerivative)
}

// prepare returns a function in the form that is best to differentiate: with callees
// inlined, and fused. Within a cycle it returns what there is so far.
func (p *program) prepare(f *function) *ir.Fun {
	if f.prepared != nil {
		return f.prepared
	}
	fun := p.built(f)
	if fun == nil || f.preparing {
		return fun
	}
	f.preparing = true
	defer func() { f.preparing = false }()
	b := ir.BuilderFor(fun, p.globals)
	body := b.Rewrite(fun.Body, func(stm *ir.Stm) bool {
		callee := p.inlined(stm)
		if callee != nil {
			inline.Call(b, stm, callee)
		}
		return callee != nil
	})
	f.prepared = p.tidy(inplace.UnifySizes(b.Finish(fun, body), p.signatures, p.globals), true)
	return f.prepared
}

// forReverse takes a prepared function. What only selects among arrays gives way to reads of
// those arrays, since an array that is made needs an adjoint of its own, and a read does not.
func (p *program) forReverse(fun *ir.Fun) *ir.Fun {
	fun = p.withRecursionAsLoops(fun)
	b := ir.BuilderFor(fun, p.globals)
	if body := views.Body(b, fun.Body, p.signatures); body != fun.Body {
		fun = p.tidy(b.Finish(fun, body), true)
	}
	// The array behind a view may turn out to be one too.
	for next := p.withoutReshapedReads(fun); next != fun; next = p.withoutReshapedReads(fun) {
		fun = p.simplified(next, true)
	}
	return p.withClampedSizes(fun)
}

// inlined returns the callee, if a statement is a call that is to be inlined.
func (p *program) inlined(stm *ir.Stm) *ir.Fun {
	call, ok := stm.Exp.(*ir.Call)
	if !ok {
		return nil
	}
	f := p.functions[call.Fun]
	if f.adjoint != nil || f.preparing {
		return nil
	}
	limit := maxScalarCallee
	if ir.HasArray(f.fun.Params) {
		limit = maxArrayCallee
	} else if f.fun.HasAttr("noinline") || stm.HasAttr("noinline") {
		return nil
	}
	callee := p.prepare(f)
	if callee == nil || f.direct {
		return callee
	}
	size := cost.SizeOf(callee.Body)
	if size.Statements > limit || f.sites > 1 && size.Constructs > maxSharedConstructs || slices.Contains(p.callees(callee), f) {
		return nil
	}
	return callee
}
