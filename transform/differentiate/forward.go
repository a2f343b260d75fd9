package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// pusher is forward mode. It keeps every statement and mirrors it on tangents, so a
// tangent aliases and is consumed just as its value is.
type pusher struct {
	emitter
	*activity
	program  *program
	tangents map[ir.Name]ir.Atom
}

// forwardBody makes the body of a derivative, given seeds for the active parameters.
func (p *program) forwardBody(b emitter, body *ir.Body, declared, active []ir.Param, seeds []ir.Atom) *ir.Body {
	f := &pusher{b, newActivity(false), p, map[ir.Name]ir.Atom{}}
	for i, param := range active {
		if f.mark(param, true); f.hasParam(param) {
			f.tangents[param.Name] = seeds[i]
		}
	}
	f.markBody(body)
	body = f.withSmallHistograms(body, f.findsExtremes)
	f.markBody(body)
	return f.lifted(body, func(results []ir.Atom) []ir.Atom {
		all := slices.Concat(results, f.all(results))
		for i, a := range all {
			if !declared[i%len(results)].Unique {
				all[i] = f.Copy(a)
			}
		}
		return all
	})
}

// tangent makes new zeros each time, so that they can be consumed.
func (f *pusher) tangent(a ir.Atom) ir.Atom { return f.orZeros(f.tangents[a.Name], f.TypeOf(a)) }

func (f *pusher) all(atoms []ir.Atom) []ir.Atom { return list.Map(atoms, f.tangent) }

// beside returns the values, and then the tangents of those at some positions.
func (f *pusher) beside(values []ir.Atom, positions []int) []ir.Atom {
	return slices.Concat(values, f.all(ir.Permuted(values, positions)))
}

// twins makes a binder for the tangent of each parameter.
func (f *pusher) twins(params []ir.Param) []ir.Param {
	return list.Map(params, func(p ir.Param) ir.Param {
		twin := f.twin(p)
		f.tangents[p.Name] = twin.Atom()
		return twin
	})
}

func (f *pusher) withTwins(params []ir.Param, positions []int) []ir.Param {
	return slices.Concat(params, f.twins(ir.Permuted(params, positions)))
}

func (f *pusher) lifted(body *ir.Body, yield func(results []ir.Atom) []ir.Atom) *ir.Body {
	return f.Nested(func() []ir.Atom {
		for _, stm := range body.Stms {
			f.push(stm)
		}
		return yield(body.Results)
	})
}

func (f *pusher) liftedAt(body *ir.Body, positions []int) *ir.Body {
	return f.lifted(body, func(results []ir.Atom) []ir.Atom { return f.beside(results, positions) })
}

func (f *pusher) push(stm *ir.Stm) {
	if !f.matters(stm) {
		f.Emit(stm)
		return
	}
	defer f.Under(stm.Pos, stm.Certs)()
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		active := f.positions(stm.Results)
		branch := &ir.If{Cond: e.Cond, Then: f.liftedAt(e.Then, active), Else: f.liftedAt(e.Else, active)}
		f.Emit(stm.Binding(f.withTwins(stm.Results, active), branch))
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		active := f.positions(state)
		init, state = f.beside(init, active), f.withTwins(state, active)
		loop := ir.WithState(e, init, state, f.liftedAt(body, active), nil)
		f.Emit(stm.Binding(f.withTwins(stm.Results, active), loop))
	case *ir.Call:
		callee := f.program.derived(request{source: e.Fun}, list.Positions(e.Args, f.has), nil)
		call := &ir.Call{Fun: callee.Name, Args: f.beside(e.Args, list.Positions(e.Args, f.has))}
		f.Emit(stm.Binding(slices.Concat(stm.Results, f.twins(stm.Results)), call))
		for _, p := range stm.Results {
			if !f.hasParam(p) {
				delete(f.tangents, p.Name)
			}
		}
	case *ir.Sweep:
		f.pushSweep(stm, e)
	case *ir.Scatter:
		f.pushScatter(stm, e)
	case *ir.Contribute:
		f.pushContribution(stm, e)
	default:
		f.Emit(stm)
		f.tangents[stm.Results[0].Name] = f.mirror(stm)
	}
}

// mirror returns the tangent of a statement without bodies.
func (f *pusher) mirror(stm *ir.Stm) ir.Atom {
	result := stm.Results[0]
	switch e := stm.Exp.(type) { // partial
	case *ir.Apply:
		if e.Op == prim.Select {
			return f.Apply(prim.Select, e.Args[0], f.tangent(e.Args[1]), f.tangent(e.Args[2]))
		}
		sum := none
		for i, arg := range e.Args {
			if seed := f.tangents[arg.Name]; present(seed) && varies(e, i) {
				sum = f.add(sum, f.scaled(e, result.Atom(), i, seed))
			}
		}
		return sum
	case *ir.Opaque, *ir.Trace:
		return f.Alias(f.tangent(dataOf(e)[0]))
	}
	return f.LetAll([]ir.Param{f.twin(result)}, withData(stm.Exp, f.tangent))[0]
}

// liftedOperator works on n values and then the tangents of the active ones. The tangents of
// a sum get sums of their own, which in a histogram need no lock. Where values tie, their
// tangents may not, so a sweep keeps the order of its operands.
func (f *pusher) liftedOperator(op *ir.Operator, n int, active []int, inSweep bool) []component {
	all := ir.InOrder(n + len(active))
	if op == nil || active == nil {
		return []component{{op, all}}
	} else if !f.isSum(op) {
		return []component{{&ir.Operator{
			Neutral: f.beside(op.Neutral, active), Commutative: !inSweep,
			Left: f.withTwins(op.Left, active), Right: f.withTwins(op.Right, active), Body: f.liftedAt(op.Body, active),
		}, all}}
	}
	parts := []component{{op, all[:n]}}
	for k, i := range active {
		sum := f.sum(op.Left[i].Type)
		if inSweep && f.has(op.Neutral[i]) {
			sum.Neutral[0] = f.tangent(op.Neutral[i])
		}
		parts = append(parts, component{sum, []int{n + k}})
	}
	return parts
}

// pushSweep follows the results of each operator by their tangents, and so the mapped ones.
func (f *pusher) pushSweep(stm *ir.Stm, e *ir.Sweep) {
	lift := func(ops []*ir.Operator) (out []*ir.Operator) {
		for _, op := range ops {
			for _, c := range f.liftedOperator(op, len(op.Left), f.positions(op.Left), true) {
				out = append(out, c.op)
			}
		}
		return out
	}
	out := &ir.Sweep{Scans: lift(e.Scans), Reduces: lift(e.Reduces), Axis: e.Axis}
	var results []ir.Param
	out.Body = f.lifted(e.Body, func(values []ir.Atom) (all []ir.Atom) {
		for _, c := range append(foldsOf(e), component{positions: ir.InOrder(len(values))[e.Folded():]}) {
			own := ir.Permuted(stm.Results, c.positions)
			all = append(all, f.beside(ir.Permuted(values, c.positions), f.positions(own))...)
			results = append(results, f.withTwins(own, f.positions(own))...)
		}
		return all
	})
	f.Emit(stm.Binding(results, out))
}

func (f *pusher) findsExtremes(target ir.Target) bool {
	return target.Combine != nil && slices.ContainsFunc(componentsOf(target.Combine), func(c component) bool {
		return f.positions(c.op.Left) != nil && isExtreme(f.elementOp(c.op))
	})
}

func (f *pusher) pushScatter(stm *ir.Stm, e *ir.Scatter) {
	if slices.ContainsFunc(e.Targets, f.findsExtremes) && (restater{emitter: f.emitter, activity: f.activity, next: f.push}).restateScatter(stm, e) {
		return
	}
	out, writes := &ir.Scatter{Axis: e.Axis}, writesOf(stm, e, e.Body.Results)
	var results []ir.Param
	parts := make([][]component, len(writes))
	for k, w := range writes {
		active := f.positions(w.results)
		results = append(results, f.withTwins(w.results, active)...)
		dests := ir.NamesOf(f.beside(ir.Vars(w.Dests), active))
		parts[k] = f.liftedOperator(w.Combine, len(w.Dests), active, false)
		for _, c := range parts[k] {
			out.Targets = append(out.Targets, ir.Target{Dests: ir.Permuted(dests, c.positions), Rank: w.Rank, Combine: c.op})
		}
	}
	out.Body = f.lifted(e.Body, func([]ir.Atom) (all []ir.Atom) {
		for k, w := range writes {
			values := f.beside(w.values, f.positions(w.results))
			for _, c := range parts[k] {
				all = slices.Concat(all, w.indices, ir.Permuted(values, c.positions))
			}
		}
		return all
	})
	f.Emit(stm.Binding(results, out))
}

// pushContribution adds nothing to the sum of a tangent that is known to be zero.
func (f *pusher) pushContribution(stm *ir.Stm, e *ir.Contribute) {
	active := list.Positions(ir.Vars(e.Dests), f.has)
	f.markStatement(stm) // a later contribution may have made a destination active
	dests, values := ir.NamesOf(f.beside(ir.Vars(e.Dests), active)), f.beside(e.Values, active)
	var receipts []ir.Name
	for k, c := range f.liftedOperator(e.Combine, len(e.Dests), active, false) {
		if k == 0 || present(f.tangents[e.Values[active[k-1]].Name]) {
			part := &ir.Contribute{Dests: ir.Permuted(dests, c.positions), Indices: e.Indices, Values: ir.Permuted(values, c.positions), Combine: c.op}
			receipts = append(receipts, f.Let("", ir.Scalar(prim.Unit), part).Name)
		}
	}
	f.Certs = receipts
	f.Define(stm.Results, ir.UnitAtom())
}
