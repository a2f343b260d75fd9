package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// selectLimit is the most operations that the arms of a branch may have between
// them for both to be computed. Neighbouring threads often disagree on a
// branch, and then a device runs both arms anyway.
const selectLimit = 16

// lower translates a scalar function, with all that it calls inlined.
func lower(program *ir.Program, root, name string) (*imp.Fun, error) {
	l := &lowerer{funs: program.FunsByName(), types: []prim.Type{0}, known: map[string]imp.Expr{}}
	fun := &imp.Fun{Name: name}
	var args []imp.Expr
	for _, param := range l.funs[root].Params {
		variable := l.variable(param.Type.Elem)
		fun.Params = append(fun.Params, imp.Decl{Name: variable, Type: param.Type.Elem})
		args = append(args, imp.Var(variable))
	}
	result := l.variables(l.funs[root].Results)
	fun.Results = []imp.Decl{{Name: result[0], Type: l.types[result[0]]}}
	l.assign(result, l.call(root, args))
	fun.Body = l.stmts
	return tidy(fun, l.types), l.err
}

type lowerer struct {
	funs  map[string]*ir.Fun
	types []prim.Type // of each variable
	stmts []imp.Stmt
	known map[string]imp.Expr // the variable that holds an expression, by its text
	err   error
}

// A frame has the constant or variable for each name of a function.
type frame map[ir.Name]imp.Expr

func (f frame) atoms(atoms ...ir.Atom) []imp.Expr {
	values := make([]imp.Expr, len(atoms))
	for i, atom := range atoms {
		if values[i] = f[atom.Name]; !atom.IsVar() {
			values[i] = &imp.Const{Value: atom.Const}
		}
	}
	return values
}

func (f frame) bind(params []ir.Param, values []imp.Expr) {
	for i, param := range params {
		f[param.Name] = values[i]
	}
}

func (l *lowerer) variable(t prim.Type) imp.Name {
	l.types = append(l.types, t)
	return imp.Name(len(l.types) - 1)
}

func (l *lowerer) variables(params []ir.Param) []imp.Name {
	names := make([]imp.Name, len(params))
	for i, param := range params {
		names[i] = l.variable(param.Type.Elem)
	}
	return names
}

func refs(names []imp.Name) []imp.Expr {
	values := make([]imp.Expr, len(names))
	for i, name := range names {
		values[i] = imp.Var(name)
	}
	return values
}

func (l *lowerer) typeOf(value imp.Expr) prim.Type {
	if constant, ok := value.(*imp.Const); ok {
		return constant.Value.Type
	}
	return l.types[value.(*imp.Ref).Var]
}

func (l *lowerer) assign(names []imp.Name, values []imp.Expr) {
	for i, name := range names {
		l.stmts = append(l.stmts, &imp.Assign{Var: name, Value: values[i]})
	}
}

// compute returns a variable that holds e, which it computes unless that is done.
func (l *lowerer) compute(t prim.Type, e imp.Expr) imp.Expr {
	text := imp.Print(e)
	if l.known[text] == nil {
		name := l.variable(t)
		l.assign([]imp.Name{name}, []imp.Expr{e})
		l.known[text] = imp.Var(name)
	}
	return l.known[text]
}

// nested returns the statements that emit adds, whose values later ones cannot rely on.
func (l *lowerer) nested(emit func()) []imp.Stmt {
	outer, known := l.stmts, maps.Clone(l.known)
	l.stmts = nil
	emit()
	inner := l.stmts
	l.stmts, l.known = outer, known
	return inner
}

func (l *lowerer) call(name string, args []imp.Expr) []imp.Expr {
	f := frame{}
	f.bind(l.funs[name].Params, args)
	return l.body(f, l.funs[name].Body)
}

func (l *lowerer) body(f frame, body *ir.Body) []imp.Expr {
	for _, stm := range body.Stms {
		f.bind(stm.Results, l.stm(f, stm))
	}
	return f.atoms(body.Results...)
}

func (l *lowerer) stm(f frame, stm *ir.Stm) []imp.Expr {
	t := stm.Results[0].Type.Elem
	switch e := stm.Exp.(type) {
	case *ir.Identity:
		return f.atoms(e.Value)
	case *ir.Apply:
		return []imp.Expr{l.apply(e.Op, e.Type, f.atoms(e.Args...)...)}
	case *ir.Convert:
		value := f.atoms(e.Value)[0]
		if constant, ok := value.(*imp.Const); ok {
			return []imp.Expr{&imp.Const{Value: prim.Convert(t, constant.Value)}}
		}
		return []imp.Expr{l.compute(t, &imp.Convert{From: l.typeOf(value), To: t, Value: value})}
	case *ir.Bitcast:
		value := f.atoms(e.Value)[0]
		if constant, ok := value.(*imp.Const); ok {
			return []imp.Expr{&imp.Const{Value: prim.Bitcast(t, constant.Value)}}
		}
		return []imp.Expr{l.compute(t, &imp.Bitcast{From: l.typeOf(value), To: t, Value: value})}
	case *ir.Call:
		return l.call(e.Fun, f.atoms(e.Args...))
	case *ir.If:
		return l.branch(f, e, stm.Results)
	case *ir.For:
		state := l.startLoop(f, e.State, e.Init)
		index := l.variable(e.Index.Type.Elem)
		f[e.Index.Name] = imp.Var(index)
		body := l.nested(func() { l.iterate(f, state, e.Body) })
		l.stmts = append(l.stmts, &imp.For{Var: index, From: imp.Int(l.types[index], 0), To: f.atoms(e.Trips)[0], Step: imp.Int(l.types[index], 1), Body: body})
		return refs(state)
	case *ir.While:
		state := l.startLoop(f, e.State, e.Init)
		body := l.nested(func() {
			l.stmts = append(l.stmts, &imp.If{Cond: imp.Var(state[e.Cond]), Else: []imp.Stmt{&imp.Break{}}})
			l.iterate(f, state, e.Body)
		})
		l.stmts = append(l.stmts, &imp.Loop{Body: body})
		return refs(state)
	default:
		l.err = fmt.Errorf("%v: a scalar function can have no arrays and no run-time checks", stm.Pos)
		return refs(l.variables(stm.Results))
	}
}

func (l *lowerer) apply(op prim.Op, t prim.Type, args ...imp.Expr) imp.Expr {
	var constants []prim.Value
	for _, arg := range args {
		if constant, ok := arg.(*imp.Const); ok {
			constants = append(constants, constant.Value)
		}
	}
	if len(constants) == len(args) {
		return &imp.Const{Value: prim.Eval(op, t, constants...)}
	}
	return l.compute(op.Result(t), imp.Op(op, t, args...))
}

func (l *lowerer) branch(f frame, e *ir.If, results []ir.Param) []imp.Expr {
	cond := f.atoms(e.Cond)[0]
	if constant, ok := cond.(*imp.Const); ok {
		if constant.Value.Bool() {
			return l.body(f, e.Then)
		}
		return l.body(f, e.Else)
	}
	var yes, no []imp.Expr
	then := l.nested(func() { yes = l.body(f, e.Then) })
	otherwise := l.nested(func() { no = l.body(f, e.Else) })
	if both := slices.Concat(then, otherwise); len(both) <= selectLimit && !slices.ContainsFunc(both, isControl) {
		yes, no = l.body(f, e.Then), l.body(f, e.Else)
		for i := range yes {
			yes[i] = l.apply(prim.Select, results[i].Type.Elem, cond, yes[i], no[i])
		}
		return yes
	}
	names := l.variables(results)
	l.stmts = append(l.stmts, &imp.If{
		Cond: cond,
		Then: append(then, l.nested(func() { l.assign(names, yes) })...),
		Else: append(otherwise, l.nested(func() { l.assign(names, no) })...),
	})
	return refs(names)
}

func isControl(s imp.Stmt) bool {
	_, assigns := s.(*imp.Assign)
	return !assigns
}

func (l *lowerer) startLoop(f frame, params []ir.Param, init []ir.Atom) []imp.Name {
	state := l.variables(params)
	l.assign(state, f.atoms(init...))
	f.bind(params, refs(state))
	return state
}

// iterate goes through temporaries, as one new value may be another's old one.
func (l *lowerer) iterate(f frame, state []imp.Name, body *ir.Body) {
	values := l.body(f, body)
	next := make([]imp.Name, len(state))
	for i, name := range state {
		next[i] = l.variable(l.types[name])
	}
	l.assign(next, values)
	l.assign(state, refs(next))
}
