package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
)

// A branch or loop that all points take alike runs on the host, with the nest
// inside it. Its uniform values, which are the same at all points, stay scalars;
// the others are expanded.

// branch moves an If outside the nest.
func (f *nestExtractor) branch(n nest, stm *ir.Stm, e *ir.If) {
	arms := []*ir.Body{e.Then, e.Else}
	hosted := make([]*ir.Body, len(arms))
	for i, arm := range arms {
		var steering []ir.Atom
		for k, p := range stm.Results {
			if n.steering[p.Name] {
				steering = append(steering, arm.Results[k])
			}
		}
		hosted[i] = &ir.Body{Stms: f.b.Collect(func() { f.distribute(n, arm, steering) })}
	}
	uniform := make([]bool, len(stm.Results))
	for i, p := range stm.Results {
		uniform[i] = p.Type.IsScalar() && !f.Varies(e.Then.Results[i].Name) && !f.Varies(e.Else.Results[i].Name)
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
func (f *nestExtractor) loop(n nest, stm *ir.Stm) {
	init, state, body := ir.LoopOf(stm.Exp)
	survey := regularity.Survey{Builder: f.b, Callees: f.program, Given: f.Varies}.Of(&ir.Body{Stms: []*ir.Stm{stm}})
	uniform := make([]bool, len(state))
	var steering []ir.Atom
	for i, p := range state {
		if uniform[i] = !survey.Varies(p.Atom()); uniform[i] {
			steering = append(steering, body.Results[i])
		}
	}
	if while, ok := stm.Exp.(*ir.While); ok && !uniform[while.Cond] {
		f.refuse("a while loop ends at different times for different points")
		return
	}
	// With no points the loop must not run, since it may never end.
	if e, counted := stm.Exp.(*ir.For); (!counted || e.Trips.IsVar() || e.Trips.Const.Bits > maxIdleTrips) && n.depth() > 0 && !f.inGroup {
		f.speculated = true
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

func (f *nestExtractor) expandExcept(n nest, values []ir.Atom, uniform []bool) []ir.Atom {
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
func (f *nestExtractor) bindExcept(n nest, params []ir.Param, uniform []bool) []ir.Param {
	hosted := slices.Clone(params)
	for i, p := range params {
		if !uniform[i] {
			hosted[i] = f.b.Param(p.Hint, n.expanded(p.Type))
			f.bind(n, params[i:i+1], []ir.Atom{hosted[i].Atom()})
		}
	}
	return hosted
}

func (f *nestExtractor) shareExcept(uniform []bool, results []ir.Atom, sources ...[]ir.Atom) {
	for i, result := range results {
		for _, source := range sources {
			if !uniform[i] {
				f.mayShare(result, source[i])
			}
		}
	}
}
