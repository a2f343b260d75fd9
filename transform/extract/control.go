package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// A branch or loop that all points take alike runs on the host, with the nest
// inside it. Its uniform values, which are the same at all points, stay scalars;
// the others are expanded.

// branch moves an If outside the nest.
func (f *flattener) branch(n nest, stm *ir.Stm, e *ir.If) {
	arms := []*ir.Body{e.Then, e.Else}
	hosted := make([]*ir.Body, len(arms))
	for i, arm := range arms {
		hosted[i] = &ir.Body{Stms: f.b.Collect(func() { f.distribute(n, arm, sizesAmong(stm.Results, arm.Results)) })}
	}
	uniform := make([]bool, len(stm.Results))
	for i, p := range stm.Results {
		uniform[i] = p.Type.IsScalar() && !f.varies(e.Then.Results[i].Name) && !f.varies(e.Else.Results[i].Name)
	}
	for i, arm := range arms {
		hosted[i].Stms = append(hosted[i].Stms, f.b.Collect(func() { hosted[i].Results = f.expandExcept(n, arm.Results, uniform) })...)
	}
	results := f.bindExcept(n, stm.Results, uniform)
	f.shareExcept(uniform, ir.Atoms(results), hosted[0].Results, hosted[1].Results)
	f.b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: &ir.If{Cond: e.Cond, Then: hosted[0], Else: hosted[1]}, Results: results, Pos: stm.Pos})
}

// maxIdleTrips is how many trips the host may make for a nest without points.
const maxIdleTrips = 1024

// loop moves a For or While outside the nest.
func (f *flattener) loop(n nest, stm *ir.Stm) {
	init, state, body := ir.LoopOf(stm.Exp)
	uniform := f.uniformState(init, state, body)
	if while, ok := stm.Exp.(*ir.While); ok && !uniform[while.Cond] {
		f.refuse("a while loop ends at different times for different points")
		return
	}
	// With no points the loop must not run, since it may never end.
	if e, counted := stm.Exp.(*ir.For); (!counted || e.Trips.IsVar() || e.Trips.Const.Bits > maxIdleTrips) && n.depth() > 0 && !f.inGroup {
		f.speculated = true
	}
	var steering []ir.Atom
	for i, result := range body.Results {
		if uniform[i] {
			steering = append(steering, result)
		}
	}
	init = f.expandExcept(n, init, uniform)
	state = f.bindExcept(n, state, uniform)
	hosted := f.b.Body(func() []ir.Atom {
		f.distribute(n, body, steering)
		f.demandRegular(steering...)
		return f.expandExcept(n, body.Results, uniform)
	})
	results := f.bindExcept(n, stm.Results, uniform)
	f.shareExcept(uniform, ir.Atoms(results), ir.Atoms(state), init, hosted.Results)
	loop := ir.WithState(stm.Exp, init, state, hosted, func(cond int) int { return cond })
	f.b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: loop, Results: results, Attrs: stm.Attrs, Pos: stm.Pos})
}

// uniformState finds the scalars of a loop's state that no varying value reaches.
func (f *flattener) uniformState(init []ir.Atom, state []ir.Param, body *ir.Body) []bool {
	tainted := map[ir.Name]bool{}
	varies := func(name ir.Name) bool { return tainted[name] || f.varies(name) }
	free := make([][]ir.Name, len(body.Stms))
	for i, stm := range body.Stms {
		free[i] = ir.Free(stm)
	}
	uniform := make([]bool, len(state))
	for i, p := range state {
		uniform[i] = p.Type.IsScalar() && !f.varies(init[i].Name)
		tainted[p.Name] = !uniform[i]
	}
	for changed := true; changed; {
		for i, stm := range body.Stms {
			if !allScalars(stm.Results) && !effects.IsView(stm) || slices.ContainsFunc(free[i], varies) {
				for _, p := range stm.Results {
					tainted[p.Name] = true
				}
			}
		}
		changed = false
		for i, p := range state {
			if uniform[i] && varies(body.Results[i].Name) {
				uniform[i], tainted[p.Name], changed = false, true, true
			}
		}
	}
	return uniform
}

// sizesAmong returns the values whose parameters are sizes of later ones.
func sizesAmong(params []ir.Param, values []ir.Atom) (sizes []ir.Atom) {
	for i, p := range params {
		if slices.ContainsFunc(params[i:], func(q ir.Param) bool { return slices.Contains(q.Type.Shape, p.Atom()) }) {
			sizes = append(sizes, values[i])
		}
	}
	return sizes
}

func (f *flattener) expandExcept(n nest, values []ir.Atom, uniform []bool) []ir.Atom {
	var varying []ir.Atom
	for i, value := range values {
		if !uniform[i] {
			varying = append(varying, value)
		}
	}
	arrays := f.expand(n, varying)
	values = slices.Clone(values)
	for i := range values {
		if !uniform[i] {
			values[i], arrays = arrays[0], arrays[1:]
		}
	}
	return values
}

// bindExcept returns the host's binders for params: itself for a uniform one,
// and otherwise the array that it is bound to.
func (f *flattener) bindExcept(n nest, params []ir.Param, uniform []bool) []ir.Param {
	hosted := slices.Clone(params)
	for i, p := range params {
		if !uniform[i] {
			hosted[i] = f.b.Param(p.Hint, n.expanded(p.Type))
			f.bind(n, params[i:i+1], []ir.Atom{hosted[i].Atom()})
		}
	}
	return hosted
}

func (f *flattener) shareExcept(uniform []bool, results []ir.Atom, sources ...[]ir.Atom) {
	for i, result := range results {
		for _, source := range sources {
			if !uniform[i] {
				f.mayShare(result, source[i])
			}
		}
	}
}
