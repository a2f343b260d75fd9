package elab

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
)

// inPlaceLimit is how many steps a function may take and still be evaluated in
// place again. A call of map, with its wrapper, takes about ten.
const inPlaceLimit = 400

// kernelSteps is how many steps a unit of [ir.Weight] counts for. A call of an instance
// with kernels is two units.
const kernelSteps = inPlaceLimit / 8

// manyCalls is the number of calls of one instance from which its first, in place, should be one too.
const manyCalls = 3

// code is a definition or a lambda.
type code struct {
	id         int
	name       string
	span       diag.Span
	typeParams []*typed.TypeName
	sizeParams []*typed.Binding
	shown      []bool // the size parameters that are a dimension of some argument
	inSum      []bool // those that are a dimension in a sum, which shows a negative one as zero
	params     []typed.Pattern
	result     typed.Type
	body       typed.Exp
	attrs      []string
	recursive  bool
	mentions   *mentions // made on demand
	// allowance is how many more expensive evaluations in place the code may have.
	allowance int
	instances int
	// isCommon is set once an instance that holds kernels has had many calls.
	isCommon bool
}

// allowance is unlimited for the prelude, whose functions are small, and
// expensive only by the functions that they are given.
func allowance(at diag.Span, users int) int {
	if inPrelude(at) {
		return math.MaxInt
	}
	return users
}

func (p *program) lambdaCode(e *typed.Lambda) *code {
	c := p.codes[e]
	if c == nil {
		c = &code{id: len(p.codes) + len(p.defs), name: "lambda", span: e.Span, params: e.Params, result: e.Result.Type, body: e.Body}
		// The function around a lambda is evaluated in place and for a few instances.
		c.allowance = allowance(e.Span, 4)
		p.codes[e] = c
	}
	return c
}

func (p *program) defCode(def *typed.Def) *code {
	if c := p.defs[def]; c != nil {
		return c
	}
	name := def.Binding
	c := &code{
		id: len(p.codes) + len(p.defs), name: name.Name, span: def.Span,
		typeParams: name.TypeParams, sizeParams: name.SizeParams,
		shown: make([]bool, len(name.SizeParams)), inSum: make([]bool, len(name.SizeParams)),
		params: def.Params, result: def.Result.Type, body: def.Body, recursive: def.Recursive,
	}
	for _, attr := range def.Attrs {
		c.attrs = append(c.attrs, attrText(attr))
	}
	for _, param := range def.Params {
		c.noteSizes(param.Info().Type, c.shown)
	}
	if !p.alwaysCalled[def] {
		c.allowance = allowance(def.Span, 1)
	}
	p.defs[def] = c
	return c
}

// noteSizes marks the size parameters that are dimensions of t.
func (c *code) noteSizes(t typed.Type, marks []bool) {
	switch t := t.(type) {
	case *typed.Array:
		if i := slices.Index(c.sizeParams, subst.AsVariable(t.Size)); i >= 0 {
			marks[i] = true
		}
		c.noteSizes(t.Elem, marks)
	case *typed.Record:
		subst.EachPart(t, func(part typed.Type) { c.noteSizes(part, marks) })
	case *typed.Sum:
		subst.EachPart(t, func(part typed.Type) { c.noteSizes(part, c.inSum) })
	case typed.Prim, *typed.Func, *typed.Named:
	}
}

func (p *program) showsAllSizes(def *typed.Def) bool {
	return def != nil && !slices.Contains(p.defCode(def).shown, false)
}

func (c *closure) arity() int {
	switch {
	case c.code != nil:
		return len(c.code.params)
	case c.builtin != nil:
		return c.builtin.arity
	}
	return 1
}

func (f *function) application(e *typed.Apply, env *frame) value {
	noinline := f.noinline
	f.noinline = false
	args := make([]value, len(e.Args))
	for i := range args {
		if !e.Infix {
			i = len(args) - 1 - i
		}
		args[i] = f.eval(e.Args[i].Value, env)
		if size := e.Args[i].Size; size != nil {
			env.bind(size, args[i])
		}
	}
	callee := f.eval(e.Fun, env)
	f.noinline = noinline
	return f.apply(callee, args...)
}

// apply applies a function to any number of arguments.
func (f *function) apply(callee value, args ...value) value {
	for len(args) > 0 {
		c := *callee.(*closure)
		taken := min(len(args), c.arity()-len(c.args))
		c.args, args = slices.Concat(c.args, args[:taken]), args[taken:]
		if len(c.args) == c.arity() {
			callee = f.invoke(&c)
			continue
		}
		if c.large == nil {
			c.large = new(bool)
		}
		callee = &c
	}
	return callee
}

// invoke calls a function that has all its arguments.
func (f *function) invoke(c *closure) value {
	if len(c.certs) > 0 {
		bare := *c
		bare.certs = nil
		var certs []ir.Name
		for _, cert := range c.certs {
			certs = append(certs, cert.Name)
		}
		return f.guarded(certs, func() value { return f.invoke(&bare) })
	}
	defer f.restore(f.context)
	f.unsafe = f.unsafe || c.unsafe
	switch {
	case c.hole != nil:
		return f.hole(c.hole.parts[0])
	case c.builtin != nil:
		f.noinline = false
		return c.builtin.eval(f, c)
	}
	large := c.code.allowance <= 0 || c.large != nil && *c.large
	switch {
	case !c.code.recursive && !large && !f.noinline && !slices.Contains(c.code.attrs, "noinline"):
	case !c.code.recursive && f.takesAccumulator(c):
		f.repeated = f.repeated || large
	case f.resolve(c.code.result, typeFrame(c)).hasFunction():
		return f.sharingClosures(c)
	default:
		if v := f.call(c); v != nil {
			return v
		}
	}
	return f.inPlace(c)
}

func (f *function) countCall() {
	if f.calls++; f.calls > limits.Calls {
		panic(diag.Errorf(f.blamed(), "the program expands to more than %d calls and closures", limits.Calls))
	}
}

// inPlace evaluates the body of a call, and notes whether that was expensive.
func (f *function) inPlace(c *closure) value {
	f.countCall()
	before := f.steps
	if f.at != c.code.span { // an entry point's wrapper is no call that the user wrote
		f.caller = &callSite{at: f.at, caller: f.caller}
	}
	f.at, f.noinline = c.code.span, false
	v := f.eval(c.code.body, f.enter(c))
	if f.steps-before > inPlaceLimit {
		if c.code.allowance--; c.large != nil {
			*c.large = true
		}
	}
	return v
}

// typeFrame starts the frame of a call with the type parameters.
func typeFrame(c *closure) *frame {
	env := c.env.child()
	for i, name := range c.code.typeParams {
		put(&env.types, name, c.types[i])
	}
	return env
}

// enter makes the frame of a call.
func (f *function) enter(c *closure) *frame {
	env := typeFrame(c)
	for i, size := range c.sizes {
		if size == nil {
			continue
		}
		if a, ok := f.force(size); ok {
			env.bind(c.code.sizeParams[i], leaf(a))
		}
	}
	for i, param := range c.code.params {
		f.bind(param, c.args[i], env)
	}
	for _, param := range c.code.params {
		if _, ignored := param.(*typed.Wildcard); ignored {
			f.keepSizeChecks(param.Info().Type, env)
		}
	}
	return env
}
