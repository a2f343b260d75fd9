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
		hosted[i] = f.scoped(func() []ir.Atom { f.distribute(n, arm, steering); return nil })
	}
	varying := make([]bool, len(stm.Results))
	for i, p := range stm.Results {
		varying[i] = !p.Type.IsScalar() || f.AnyVaries(e.Then.Results[i], e.Else.Results[i])
	}
	for i, arm := range arms {
		hosted[i].Stms = append(hosted[i].Stms, f.b.Collect(func() { hosted[i].Results = f.expandVarying(n, arm.Results, varying) })...)
	}
	results := f.bindVarying(n, stm.Results, varying)
	f.shareVarying(varying, ir.Atoms(results), hosted[0].Results, hosted[1].Results)
	f.b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: &ir.If{Cond: e.Cond, Then: hosted[0], Else: hosted[1]}, Results: results, Pos: stm.Pos})
}

// maxIdleTrips is how many trips the host may make for a nest without points.
const maxIdleTrips = 1024

// loop moves a For or While outside the nest.
func (f *nestExtractor) loop(n nest, stm *ir.Stm) {
	init, state, body := ir.LoopOf(stm.Exp)
	survey := regularity.Survey{Builder: f.b, Callees: f.program, Given: f.Varies}.Of(&ir.Body{Stms: []*ir.Stm{stm}})
	varying := make([]bool, len(state))
	var steering []ir.Atom
	for i, p := range state {
		if varying[i] = survey.Varies(p.Atom()); !varying[i] {
			steering = append(steering, body.Results[i])
		}
	}
	if while, ok := stm.Exp.(*ir.While); ok && varying[while.Cond] {
		f.refuse("a while loop ends at different times for different points")
		return
	}
	// With no points the loop must not run, since it may never end.
	if e, counted := stm.Exp.(*ir.For); (!counted || e.Trips.IsVar() || e.Trips.Const.Bits > maxIdleTrips) && n.depth() > 0 {
		f.speculated = true
	}
	init = f.expandVarying(n, init, varying)
	state, n.repeats = f.bindVarying(n, state, varying), true
	hosted := f.scoped(func() []ir.Atom {
		f.distribute(n, body, steering)
		f.demandRegular(steering...)
		return f.expandVarying(n, body.Results, varying)
	})
	results := f.bindVarying(n, stm.Results, varying)
	f.shareVarying(varying, ir.Atoms(results), ir.Atoms(state), init, hosted.Results)
	loop := ir.WithState(stm.Exp, init, state, hosted, nil)
	f.b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: loop, Results: results, Attrs: stm.Attrs, Pos: stm.Pos})
}

func (f *nestExtractor) expandVarying(n nest, values []ir.Atom, varying []bool) []ir.Atom {
	arrays := f.expand(n, ir.Kept(values, varying))
	values = slices.Clone(values)
	for i := range values {
		if varying[i] {
			values[i], arrays = arrays[0], arrays[1:]
		}
	}
	return values
}

// bindVarying returns the host's binders for params: itself for a uniform one,
// and otherwise the array that it is bound to.
func (f *nestExtractor) bindVarying(n nest, params []ir.Param, varying []bool) []ir.Param {
	hosted := slices.Clone(params)
	for i, p := range params {
		if varying[i] {
			hosted[i] = f.b.Param(p.Hint, n.expanded(p.Type))
			f.bind(n, params[i:i+1], []ir.Atom{hosted[i].Atom()})
		}
	}
	return hosted
}

func (f *nestExtractor) shareVarying(varying []bool, results []ir.Atom, sources ...[]ir.Atom) {
	for i, result := range results {
		for _, source := range sources {
			if varying[i] {
				f.sharing.Join(source[i].Name, result.Name)
			}
		}
	}
}
