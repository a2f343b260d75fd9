package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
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

func (f *pusher) all(atoms []ir.Atom) []ir.Atom { return mapped(atoms, f.tangent) }

// beside returns the values, and then the tangents of those at some positions.
func (f *pusher) beside(values []ir.Atom, positions []int) []ir.Atom {
	return slices.Concat(values, f.all(picked(values, positions)))
}

// twins makes a binder for the tangent of each parameter.
func (f *pusher) twins(params []ir.Param) []ir.Param {
	return mapped(params, func(p ir.Param) ir.Param {
		twin := f.Param(derivedHint(p), p.Type)
		f.tangents[p.Name] = twin.Atom()
		return twin
	})
}

func derivedHint(p ir.Param) string {
	if p.Hint == "" {
		return ""
	}
	return "d" + p.Hint
}

func (f *pusher) withTwins(params []ir.Param, positions []int) []ir.Param {
	return slices.Concat(params, f.twins(picked(params, positions)))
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
	if !f.yields(stm) && !ir.ContributesTo(stm, func(open ir.Name) bool { return f.set[open] }) {
		f.Emit(stm)
		return
	}
	defer f.Under(stm.Pos, stm.Certs)()
	switch e := stm.Exp.(type) {
	case *ir.If:
		active := f.positions(stm.Results)
		branch := &ir.If{Cond: e.Cond, Then: f.liftedAt(e.Then, active), Else: f.liftedAt(e.Else, active)}
		f.Emit(stm.Binding(f.withTwins(stm.Results, active), branch))
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		active := f.positions(state)
		init, state = f.beside(init, active), f.withTwins(state, active)
		loop := ir.WithState(e, init, state, f.liftedAt(body, active), func(cond int) int { return cond })
		f.Emit(stm.Binding(f.withTwins(stm.Results, active), loop))
	case *ir.Call:
		callee := f.program.derived(request{source: e.Fun}, where(e.Args, f.has), nil)
		call := &ir.Call{Fun: callee.Name, Args: f.beside(e.Args, where(e.Args, f.has))}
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
	switch e := stm.Exp.(type) {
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
		return f.Let(derivedHint(result), result.Type, &ir.Identity{Value: f.tangent(dataOf(e)[0])})
	default:
		return f.Let(derivedHint(result), result.Type, withData(e, f.tangent))
	}
}

// liftedOperator works on values and then the tangents of the active ones. Where values
// tie, their tangents may not, so it keeps the order of its operands.
func (f *pusher) liftedOperator(op *ir.Operator, commutative bool) *ir.Operator {
	active := f.positions(op.Left)
	if active == nil {
		return op
	}
	return &ir.Operator{
		Neutral: f.beside(op.Neutral, active), Commutative: commutative,
		Left: f.withTwins(op.Left, active), Right: f.withTwins(op.Right, active), Body: f.liftedAt(op.Body, active),
	}
}

// tangentSum adds the tangents of operand i of a sum.
func (f *pusher) tangentSum(op *ir.Operator, i int) *ir.Operator {
	sum := f.sum(op.Left[i].Type)
	if f.has(op.Neutral[i]) {
		sum.Neutral = f.all(op.Neutral[i : i+1])
	}
	return sum
}

func (f *pusher) pushSweep(stm *ir.Stm, e *ir.Sweep) {
	// Each group of results is followed by its tangents.
	var sizes []int
	lift := func(ops []*ir.Operator) (out []*ir.Operator) {
		for _, op := range ops {
			if sizes = append(sizes, len(op.Left)); !f.isSum(op) {
				out = append(out, f.liftedOperator(op, false))
				continue
			}
			out = append(out, op)
			for _, i := range f.positions(op.Left) {
				out = append(out, f.tangentSum(op, i))
			}
		}
		return out
	}
	out := &ir.Sweep{Scans: lift(e.Scans), Reduces: lift(e.Reduces), Axis: e.Axis}
	sizes = append(sizes, len(stm.Results)-e.Folded())
	var results []ir.Param
	out.Body = f.lifted(e.Body, func(values []ir.Atom) (all []ir.Atom) {
		rest := stm.Results
		for _, n := range sizes {
			active := f.positions(rest[:n])
			all, results = append(all, f.beside(values[:n], active)...), append(results, f.withTwins(rest[:n], active)...)
			values, rest = values[n:], rest[n:]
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

// pushScatter gives the tangents of a sum targets of their own, which need no lock.
func (f *pusher) pushScatter(stm *ir.Stm, e *ir.Scatter) {
	if slices.ContainsFunc(e.Targets, f.findsExtremes) && (restater{emitter: f.emitter, activity: f.activity, next: f.push}).restateScatter(stm, e) {
		return
	}
	out, writes := &ir.Scatter{Axis: e.Axis}, writesOf(stm, e, e.Body.Results)
	var results []ir.Param
	for _, w := range writes {
		active := f.positions(w.results)
		results = append(results, f.withTwins(w.results, active)...)
		dests := ir.NamesOf(f.beside(ir.Vars(w.Dests), active))
		if f.isSum(w.Combine) {
			out.Targets = append(out.Targets, w.Target)
			for k, i := range active {
				out.Targets = append(out.Targets, ir.Target{Dests: dests[len(w.Dests)+k:][:1:1], Rank: w.Rank, Combine: f.sum(w.Combine.Left[i].Type)})
			}
			continue
		}
		if w.Dests = dests; w.Combine != nil {
			w.Combine = f.liftedOperator(w.Combine, true)
		}
		out.Targets = append(out.Targets, w.Target)
	}
	out.Body = f.lifted(e.Body, func([]ir.Atom) (all []ir.Atom) {
		for _, w := range writes {
			all = slices.Concat(all, w.indices, w.values)
			for _, i := range f.positions(w.results) {
				if f.isSum(w.Combine) {
					all = append(all, w.indices...)
				}
				all = append(all, f.tangent(w.values[i]))
			}
		}
		return all
	})
	f.Emit(stm.Binding(results, out))
}

func (f *pusher) pushContribution(stm *ir.Stm, e *ir.Contribute) {
	dests := ir.Vars(e.Dests)
	active := where(dests, f.has)
	if !f.isSum(e.Combine) {
		both := &ir.Contribute{Dests: ir.NamesOf(f.beside(dests, active)), Indices: e.Indices, Values: f.beside(e.Values, active)}
		if e.Combine != nil {
			f.markStatement(stm) // a later contribution may have made a destination active
			both.Combine = f.liftedOperator(e.Combine, true)
		}
		f.Emit(stm.With(both))
		return
	}
	unit := ir.Scalar(prim.Unit)
	receipts := []ir.Atom{f.Let("", unit, e)}
	for _, i := range active {
		if seed := f.tangents[e.Values[i].Name]; present(seed) {
			receipts = append(receipts, f.Let("", unit, &ir.Contribute{
				Dests: ir.NamesOf(f.all(dests[i : i+1])), Indices: e.Indices, Values: []ir.Atom{seed}, Combine: f.sum(f.TypeOf(seed)),
			}))
		}
	}
	f.Certs = ir.NamesOf(receipts)
	f.Define(stm.Results, ir.UnitAtom())
}
