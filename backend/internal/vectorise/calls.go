package vectorise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// unit is a kernel with its functions.
type unit struct {
	lanes int64
	// scalar has the functions as they were given, and versions what lanes call in their place.
	scalar   map[string]*imp.Fun
	versions map[string]*version
	// funs are those of the output so far, callees first.
	funs []*imp.Fun
}

// version is a function for all lanes at once. Its scalars are vectors, and a last parameter
// says which lanes are active.
type version struct {
	name string
	// These are as costs returns them.
	scalarCost, vectorCost float64
	// writes is set if it changes memory, so that one call cannot stand for several.
	writes bool
}

// versionOf returns nil if lanes cannot run a function together.
func (u *unit) versionOf(name string) *version {
	v, tried := u.versions[name]
	if !tried {
		v = u.newVersion(u.scalar[name])
		u.versions[name] = v
	}
	return v
}

func (u *unit) newVersion(fun *imp.Fun) *version {
	if fun.NeverInline {
		return nil // a piece of a body that takes long enough to build as it is
	}
	signature := slices.Concat(fun.Params, fun.Results)
	p := u.newFunction(fun.Body, fun.Variables(), nil).newPlan()
	for i, decl := range signature {
		switch isResult := i >= len(fun.Params); {
		case decl.Space == imp.Private, decl.Space != imp.NoSpace && isResult:
			return nil
		case decl.Space == imp.NoSpace && !decl.ForFailure:
			p.note(decl.Name, p.body).shape = varying
		}
	}
	if !p.analyse(fun.Body) {
		return nil
	}
	v := &version{name: fun.Name + " in lanes", writes: imp.ContainsStmt(fun.Body, u.writes)}
	if v.scalarCost, v.vectorCost = p.costs(p.body); p.gathers > mostGathers {
		return nil
	}
	active := p.DeclareAs(imp.Decl{Hint: "active", Type: prim.Bool, Vector: true})
	p.declareVectors(fun.Params)
	p.region(p.body, masks{active: active})
	current := func(decl imp.Decl) imp.Decl { return *p.Decl(decl.Name) }
	params, results := append(list.Map(fun.Params, current), *p.Decl(active.Name())), list.Map(fun.Results, current)
	u.funs = append(u.funs, &imp.Fun{Name: v.name, Params: params, Results: results, Locals: p.locals(params, results), Body: p.Stmts, NeverInline: fun.NeverInline})
	return v
}

func (u *unit) writes(stmt imp.Stmt) bool {
	call, calls := stmt.(*imp.Call)
	return imp.Is[*imp.Store](stmt) || imp.Is[*imp.Atomic](stmt) || calls && u.versionOf(call.Fun).writes
}

// shapeOfCall is that of the results. One scalar call does for lanes that all ask the same.
func (p *plan) shapeOfCall(s *imp.Call) shape {
	if !p.versionOf(s.Fun).writes && list.All(s.Args, func(arg imp.Expr) bool { return p.shapeOf(arg) == uniform }) {
		return uniform
	}
	return varying
}

func (p *plan) call(s *imp.Call, r *region, active build.Value) {
	together := p.shapeOfCall(s) == varying
	callee, args := s.Fun, list.Map(s.Args, p.ValueOf)
	if together {
		for i, arg := range args {
			if param := p.scalar[s.Fun].Params[i]; param.Space == imp.NoSpace && !param.ForFailure {
				args[i] = p.vector(arg.Expr, active)
			}
		}
		callee, args = p.versionOf(s.Fun).name, append(args, active)
	}
	results := list.Map(s.Results, func(name imp.Name) build.Value {
		return p.DeclareAs(imp.Decl{Type: p.Decl(name).Type, Vector: together && !p.Decl(name).ForFailure})
	})
	p.Emit(&imp.Call{Fun: callee, Args: build.Exprs(args), Results: list.Map(results, build.Value.Name), Pos: s.Pos})
	for i, result := range results {
		if !together && p.facts[s.Results[i]].shape == varying {
			result = broadcast(result)
		}
		p.set(s.Results[i], result, r, active)
	}
}

// calledFrom returns the functions that a body leads to, in their order.
func (u *unit) calledFrom(body []imp.Stmt) []*imp.Fun {
	called := map[string]bool{}
	w := imp.Walker{OnCall: func(call *imp.Call) bool { called[call.Fun] = true; return false }, OnExpr: func(imp.Expr) bool { return false }}
	w.StmtList(body)
	for _, fun := range slices.Backward(u.funs) {
		if called[fun.Name] {
			w.StmtList(fun.Body)
		}
	}
	return list.Filter(u.funs, func(fun *imp.Fun) bool { return called[fun.Name] })
}
