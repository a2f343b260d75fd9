package code

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// Options are the facts about the whole program that a function needs.
type Options struct {
	Globals map[imp.Name]imp.Decl
	// KernelsFail is set if any kernel of the program may fail.
	KernelsFail bool
}

// Unit is a finished function with all that it brings into the program.
type Unit struct {
	Fun      *imp.Fun
	Kernels  []*imp.Kernel
	Tunables []imp.Tunable
	Builtins []Builtin
	sites    []site
}

// Builtin is a host function that is written once, however many call it.
type Builtin struct {
	Name  string
	Write func(b *Builder)
}

// Builder writes one function.
type Builder struct {
	// Pos is given to the kernels, allocations, calls and failures that follow.
	Pos source.Pos

	options Options
	unit    Unit
	fun     *frame
	// frame is fun, or the kernel that is being written.
	*frame
	params, results []imp.Name
}

// frame is a function or kernel under construction.
type frame struct {
	stage imp.Stage
	// base is one less than the name of decls[0].
	base  imp.Name
	decls []imp.Decl
	imp.Writer
	statics []static
	arena   arena
	failure failure
}

// New starts a host or device function.
func New(name string, stage imp.Stage, options Options) *Builder {
	f := &frame{stage: stage}
	return &Builder{options: options, unit: Unit{Fun: &imp.Fun{Name: name}}, fun: f, frame: f}
}

// Finish returns the function.
func (b *Builder) Finish() *Unit {
	fun := b.unit.Fun
	inSignature := make([]bool, len(b.decls))
	take := func(names []imp.Name) (decls []imp.Decl) {
		for _, name := range names {
			decls = append(decls, b.decls[name-1])
			inSignature[name-1] = true
		}
		return decls
	}
	fun.Params, fun.Results, fun.Body = take(b.params), take(b.results), b.Stmts
	for i, decl := range b.decls {
		if !inSignature[i] {
			fun.Locals = append(fun.Locals, decl)
		}
	}
	return &b.unit
}

// OnDevice reports whether a kernel or device function is being written.
func (b *Builder) OnDevice() bool { return b.stage == imp.OnDevice }

func (f *frame) declare(decl imp.Decl) Value {
	decl.Name = f.base + imp.Name(len(f.decls)+1)
	f.decls = append(f.decls, decl)
	return Variable(decl)
}

// Variable returns the variable that decl declares.
func Variable(decl imp.Decl) Value {
	return Value{Expr: &imp.Ref{Var: decl.Name}, Type: decl.Type, Space: decl.Space}
}

// Declare makes an unset scalar or device block variable.
func (b *Builder) Declare(hint string, t prim.Type, space imp.Space) Value {
	return b.declare(imp.Decl{Hint: hint, Type: t, Space: space})
}

// Param declares the function's next parameter.
func (b *Builder) Param(hint string, t prim.Type, space imp.Space) Value {
	v := b.Declare(hint, t, space)
	b.params = append(b.params, v.Name())
	return v
}

// Result makes a variable the function's next result.
func (b *Builder) Result(v Value) { b.results = append(b.results, v.Name()) }

// Var makes a variable that starts as v.
func (b *Builder) Var(hint string, v Value) Value {
	variable := b.Declare(hint, v.Type, v.Space)
	b.Set(variable, v)
	return variable
}

// Vars makes a variable for each value.
func (b *Builder) Vars(hint string, values []Value) []Value {
	variables := make([]Value, len(values))
	for i, v := range values {
		variables[i] = b.Var(hint, v)
	}
	return variables
}

// Let evaluates v here. A constant or variable is returned as it is, so the
// result is not to be assigned, and follows a variable that is.
func (b *Builder) Let(hint string, v Value) Value {
	switch v.Expr.(type) {
	case *imp.Const, *imp.Ref:
		return v
	default:
		return b.Var(hint, v)
	}
}

// Set assigns a variable.
func (b *Builder) Set(variable, v Value) {
	if variable.Type != v.Type || variable.Space != v.Space {
		panic(fmt.Sprintf("%v: a %v (%v) is assigned to a %v (%v)", b.Pos, v.Type, v.Space, variable.Type, variable.Space))
	}
	if ref, ok := v.Expr.(*imp.Ref); !ok || ref.Var != variable.Name() {
		b.Emit(&imp.Assign{Var: variable.Name(), Value: v.Expr})
	}
}

// SetAll assigns variables as if at once, so it can swap them.
func (b *Builder) SetAll(variables, values []Value) {
	if len(variables) != len(values) {
		panic(fmt.Sprintf("%v: %d values are assigned to %d variables", b.Pos, len(values), len(variables)))
	}
	overwritten := make(map[imp.Name]bool, len(values))
	saved := make([]Value, len(values))
	for i, v := range values {
		endangered := i > 0
		switch e := v.Expr.(type) {
		case *imp.Const:
			endangered = false
		case *imp.Ref:
			endangered = overwritten[e.Var]
		default:
		}
		if endangered {
			saved[i] = b.Var("next", v)
		}
		overwritten[variables[i].Name()] = true
	}
	for i, v := range values {
		if !saved[i].Exists() {
			b.Set(variables[i], v)
			continue
		}
		b.Set(variables[i], saved[i])
		if v.Space == imp.Device && !b.OnDevice() {
			b.Release(saved[i])
		}
	}
}

// If runs then where cond holds.
func (b *Builder) If(cond Value, then func()) { b.IfElse(cond, then, func() {}) }

// IfElse runs one of two arms. Given a constant, it writes only that arm.
func (b *Builder) IfElse(cond Value, then, otherwise func()) {
	switch {
	case cond.Is(1):
		then()
	case cond.Is(0):
		otherwise()
	default:
		if yes, no := b.Collect(then), b.Collect(otherwise); len(yes)+len(no) > 0 {
			b.Emit(&imp.If{Cond: cond.Expr, Then: yes, Else: no})
		}
	}
}

// For runs body for from, from+step and so on, while below to.
func (b *Builder) For(hint string, from, to, step Value, body func(i Value)) {
	b.ForEach(hint, Value{}, from, to, step, body)
}

// ForEach is For, with trips that may run side by side where independent holds.
// That is a constant of the kernel; see imp.For.
func (b *Builder) ForEach(hint string, independent, from, to, step Value, body func(i Value)) {
	i := b.Declare(hint, to.Type, imp.NoSpace)
	b.loop(func() imp.Stmt {
		return &imp.For{Var: i.Name(), From: from.Expr, To: to.Expr, Step: step.Expr, Independent: independent.Expr, Body: b.Collect(func() { body(i) })}
	})
}

// Repeat runs body for each natural number below count.
func (b *Builder) Repeat(hint string, count Value, body func(i Value)) {
	b.For(hint, IntOf(count.Type, 0), count, IntOf(count.Type, 1), body)
}

// RepeatUnrolled is Repeat for a count that is a constant of the kernel. If unroll is
// set, the kernel is built with a copy of body for each trip.
func (b *Builder) RepeatUnrolled(hint string, count Value, unroll bool, body func(i Value)) {
	if count.Is(1) {
		body(IntOf(count.Type, 0))
		return
	}
	i := b.Declare(hint, count.Type, imp.NoSpace)
	b.loop(func() imp.Stmt {
		return &imp.For{
			Var: i.Name(), From: IntOf(count.Type, 0).Expr, To: count.Expr, Step: IntOf(count.Type, 1).Expr,
			Unroll: unroll, Body: b.Collect(func() { body(i) }),
		}
	})
}

// Loop runs body until it breaks.
func (b *Builder) Loop(body func()) {
	b.loop(func() imp.Stmt { return &imp.Loop{Body: b.Collect(body)} })
}

// BreakIf leaves the innermost loop where cond holds.
func (b *Builder) BreakIf(cond Value) {
	b.Emit(&imp.If{Cond: cond.Expr, Then: []imp.Stmt{&imp.Break{}}})
}

// Call runs a function that, on a device, cannot fail.
func (b *Builder) Call(fun string, args, results []Value) {
	call := &imp.Call{Fun: fun, Args: Exprs(args), Pos: b.Pos}
	for _, result := range results {
		call.Results = append(call.Results, result.Name())
	}
	b.Emit(call)
}

// CallBuiltin runs the shared host function of this name. Write is given the
// builder of that function and its parameters, which are typed like args. What
// it writes must depend on nothing but the name.
func (b *Builder) CallBuiltin(name string, args []Value, write func(b *Builder, params []Value)) {
	name = "#" + name // No function of the source has such a name.
	b.unit.Builtins = append(b.unit.Builtins, Builtin{name, func(b *Builder) {
		params := make([]Value, len(args))
		for i, arg := range args {
			params[i] = b.Param("", arg.Type, arg.Space)
		}
		write(b, params)
	}})
	b.Call(name, args, nil)
}

// Tunable declares a tuning parameter.
func (b *Builder) Tunable(name string, kind imp.TunableKind) {
	b.unit.Tunables = append(b.unit.Tunables, imp.Tunable{Name: name, Kind: kind, Pos: b.Pos})
}

// Setting declares an i64 tuning parameter and reads it, on the host.
func (b *Builder) Setting(name string, kind imp.TunableKind, otherwise Value) Value {
	b.Tunable(name, kind)
	return b.Var("setting", Value{Expr: &imp.Setting{Name: name, Default: otherwise.Expr}, Type: prim.I64})
}
