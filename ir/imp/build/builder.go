package build

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// Builder writes one function or kernel. The zero Builder is empty.
type Builder struct {
	imp.Writer
	// Pos is given to the allocations and calls that follow.
	Pos source.Pos
	// Decls has the variables so far, whose names count up from Base+1. Builders with
	// different bases can mention each other's variables.
	Decls []imp.Decl
	Base  imp.Name
	// ArenaBytes is the size of a kernel's arena, if it has one.
	ArenaBytes Value
	// AroundLoop, unless nil, is called in place of writing each loop, which it must do.
	AroundLoop func(writeLoop func())

	params, results []imp.Name
	statics         []imp.Static
}

// Fun returns what has been written as a function.
func (b *Builder) Fun(name string) *imp.Fun {
	return &imp.Fun{Name: name, Params: b.declsOf(b.params), Results: b.declsOf(b.results), Locals: b.locals(), Body: b.Stmts}
}

// Decl returns the declaration of one of the builder's variables, until the next is made.
func (b *Builder) Decl(name imp.Name) *imp.Decl { return &b.Decls[name-b.Base-1] }

func (b *Builder) declsOf(names []imp.Name) []imp.Decl {
	return list.Map(names, func(name imp.Name) imp.Decl { return *b.Decl(name) })
}

func (b *Builder) locals() []imp.Decl {
	inSignature := make([]bool, len(b.Decls)+1)
	for _, name := range slices.Concat(b.params, b.results) {
		inSignature[name-b.Base] = true
	}
	for _, static := range b.statics {
		inSignature[static.Name-b.Base] = true
	}
	locals := slices.Grow([]imp.Decl(nil), len(b.Decls)-len(b.params)-len(b.statics))
	for i, decl := range b.Decls {
		if !inSignature[i+1] {
			locals = append(locals, decl)
		}
	}
	return locals
}

// DeclareAs makes a variable like decl, but with the next name.
func (b *Builder) DeclareAs(decl imp.Decl) Value {
	decl.Name = b.Base + imp.Name(len(b.Decls)+1)
	b.Decls = append(list.Roomy(b.Decls, 1), decl)
	return Variable(decl)
}

// ValueOf returns an expression over the builder's variables, with its type.
func (b *Builder) ValueOf(e imp.Expr) Value {
	if ref, ok := e.(*imp.Ref); ok {
		decl := b.Decl(ref.Var)
		return Value{Expr: e, Type: decl.Type, Space: decl.Space}
	}
	return Value{Expr: e, Type: imp.TypeOf(e, nil)}
}

// Variable returns the variable that decl declares.
func Variable(decl imp.Decl) Value {
	return Value{Expr: &imp.Ref{Var: decl.Name}, Type: decl.Type, Space: decl.Space}
}

// Declare makes an unset scalar or device block variable.
func (b *Builder) Declare(hint string, t prim.Type, space imp.Space) Value {
	return b.DeclareAs(imp.Decl{Hint: hint, Type: t, Space: space})
}

// Param declares the next parameter.
func (b *Builder) Param(hint string, t prim.Type, space imp.Space) Value {
	return b.ParamAs(imp.Decl{Hint: hint, Type: t, Space: space})
}

// ParamAs declares the next parameter, like decl.
func (b *Builder) ParamAs(decl imp.Decl) Value {
	v := b.DeclareAs(decl)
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
	switch v.Expr.(type) { // partial
	case *imp.Const, *imp.Ref:
		return v
	default:
		return b.Var(hint, v)
	}
}

// Set assigns a variable. A block may be one of other elements.
func (b *Builder) Set(variable, v Value) {
	if variable.Space != v.Space || v.Space == imp.NoSpace && variable.Type != v.Type {
		panic(fmt.Sprintf("%v: a %v (%v) is assigned to a %v (%v)", b.Pos, v.Type, v.Space, variable.Type, variable.Space))
	}
	if ref, ok := v.Expr.(*imp.Ref); !ok || ref.Var != variable.Name() {
		b.Emit(&imp.Assign{Var: variable.Name(), Value: v.Expr})
	}
}

// SetAll assigns variables as if at once, so it can swap them. It returns the
// temporaries that this took, which host code must release if they are blocks.
func (b *Builder) SetAll(variables, values []Value) (temporaries []Value) {
	if len(variables) != len(values) {
		panic(fmt.Sprintf("%v: %d values are assigned to %d variables", b.Pos, len(values), len(variables)))
	}
	overwritten := make(map[imp.Name]bool, len(values))
	values = slices.Clone(values)
	for i, v := range values {
		endangered := i > 0
		switch e := v.Expr.(type) { // partial
		case *imp.Const:
			endangered = false
		case *imp.Ref:
			endangered = overwritten[e.Var]
		}
		if endangered {
			values[i] = b.Var("next", v)
			temporaries = append(temporaries, values[i])
		}
		overwritten[variables[i].Name()] = true
	}
	for i, v := range values {
		b.Set(variables[i], v)
	}
	return temporaries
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

func (b *Builder) loop(loop func() imp.Stmt) {
	if b.AroundLoop == nil {
		b.Emit(loop())
		return
	}
	b.AroundLoop(func() { b.Emit(loop()) })
}

// counted completes a loop that has its options.
func (b *Builder) counted(loop *imp.For, hint string, from, to, step Value, body func(i Value)) {
	i := b.Declare(hint, to.Type, imp.NoSpace)
	b.loop(func() imp.Stmt {
		loop.Var, loop.From, loop.To, loop.Step = i.Name(), from.Expr, to.Expr, step.Expr
		loop.Body = b.Collect(func() { body(i) })
		return loop
	})
}

// For runs body for from, from+step and so on, while below to.
func (b *Builder) For(hint string, from, to, step Value, body func(i Value)) {
	b.counted(&imp.For{}, hint, from, to, step, body)
}

// ForEach is For, with iterations that may run side by side where independent holds.
// That is a constant of the kernel; see imp.For.
func (b *Builder) ForEach(hint string, independent, from, to, step Value, body func(i Value)) {
	b.counted(&imp.For{Independent: independent.Expr}, hint, from, to, step, body)
}

// Repeat runs body for each natural number below count.
func (b *Builder) Repeat(hint string, count Value, body func(i Value)) {
	b.For(hint, Zero(count.Type), count, IntOf(count.Type, 1), body)
}

// RepeatUnrolled is Repeat for a count that is a constant of the kernel. If unroll is
// set, the kernel is built with a copy of body for each iteration.
func (b *Builder) RepeatUnrolled(hint string, count Value, unroll bool, body func(i Value)) {
	if count.Is(1) {
		body(Zero(count.Type))
		return
	}
	b.counted(&imp.For{Unroll: unroll}, hint, Zero(count.Type), count, IntOf(count.Type, 1), body)
}

// Loop runs body until it breaks.
func (b *Builder) Loop(body func()) {
	b.loop(func() imp.Stmt { return &imp.Loop{Body: b.Collect(body)} })
}

// While runs body as long as cond holds, which it writes at the top of the loop.
func (b *Builder) While(cond func() Value, body func()) {
	b.Loop(func() {
		b.BreakIf(cond().Not())
		body()
	})
}

// Break leaves the innermost loop.
func (b *Builder) Break() { b.Emit(&imp.Break{}) }

// BreakIf leaves the innermost loop where cond holds.
func (b *Builder) BreakIf(cond Value) {
	if !cond.Is(0) {
		b.Emit(&imp.If{Cond: cond.Expr, Then: []imp.Stmt{&imp.Break{}}})
	}
}

// Return leaves the function, or ends the thread.
func (b *Builder) Return() { b.Emit(&imp.Return{}) }

// Call runs a function, and assigns its results to variables.
func (b *Builder) Call(fun string, args, results []Value) {
	call := &imp.Call{Fun: fun, Args: Exprs(args), Pos: b.Pos}
	for _, result := range results {
		call.Results = append(call.Results, result.Name())
	}
	b.Emit(call)
}
