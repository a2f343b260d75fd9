package flatten

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/callstack"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/inline"
)

// A recursive function that holds no parallelism, and passes only scalars from call to call,
// runs in a thread, as a loop over its basic blocks (blocks.go) with a stack of its own:
//
//	while more {
//		if at == 0 { ...; at = 1 or 2 }
//		if at == 1 { ...; link = 3; at = calling }
//		...
//		stack[depth] = link and what lives across a call
//		if at == calling { depth++; at = 0 } else if at == returning { depth--; at, ... = stack[depth] }
//	}
//
// Nothing tells how deep it will go. So the points whose stack overflows start again with a
// larger one, which takes a few rounds at most.

const (
	// stackGrowth is how many times more room each round has.
	stackGrowth = 8
	// fewCalls is the number of points below which the host recurses on scalars faster than threads do.
	fewCalls = 16
)

// The values of at, besides the numbers of the blocks.
const (
	calling   = -1
	returning = -2
)

func label(n int) ir.Atom { return ir.Const(prim.IntValue(prim.I32, int64(n))) }

// stackedOf returns a function as such a loop, or nil. It takes the room of its stack
// first, and its first result says whether that was enough.
func (p *program) stackedOf(fun *ir.Fun) *ir.Fun {
	stacked, known := p.stacked[fun.Name]
	if b := ir.BuilderFor(fun, p.globals); !known && p.isSequential(b, fun) {
		if g := flowGraphOf(b, fun); g != nil {
			room := b.Param("room", i64)
			stacked = b.Finish(fun, b.Body(func() []ir.Atom { return g.run(room.Atom()) }))
			stacked.Params = append([]ir.Param{room}, fun.Params...)
		}
	}
	p.stacked[fun.Name] = stacked
	return stacked
}

// isSequential reports whether a thread would do all that a function does but recurse.
func (p *program) isSequential(b *ir.Builder, fun *ir.Fun) bool {
	return !ir.Any(fun.Body, func(stm *ir.Stm) bool {
		if call, ok := stm.Exp.(*ir.Call); ok {
			return call.Fun != fun.Name && !p.callees.IsPlain(stm)
		}
		isLarge := func(p ir.Param) bool { return p.Type.IsArray() && !cost.FitsPrivate(p.Type) }
		return regularity.IsParallel(b, stm) || (!effects.IsView(stm) || effects.MayAllocate(b, stm)) && slices.ContainsFunc(stm.Results, isLarge)
	})
}

// registers has the value of each variable of a flow graph, and of the loop's own.
type registers map[ir.Name]ir.Atom

func (r registers) get(names []ir.Name) []ir.Atom {
	return list.Map(names, func(name ir.Name) ir.Atom { return r[name] })
}

func (r registers) set(names []ir.Name, values []ir.Atom) {
	for i, name := range names {
		r[name] = values[i]
	}
}

// stackLoop writes the loop for a flow graph.
type stackLoop struct {
	*flowGraph
	registers
	more, depth, at, link ir.Name
	labels                map[*block]ir.Atom
}

// run emits the loop, and returns whether it has finished and the results.
func (g *flowGraph) run(room ir.Atom) []ir.Atom {
	b, l := g.b, &stackLoop{flowGraph: g, registers: registers{}, labels: map[*block]ir.Atom{}}
	for i, k := range g.blocks {
		l.labels[k] = label(i)
	}
	variables, saved := g.variables()
	for _, name := range variables {
		l.registers[name] = b.Zeros(b.Lookup(name).Type)
	}
	first := ir.Atoms(ir.Kept(g.fun.Params, g.changing))
	l.set(ir.NamesOf(g.args), first)
	declare := func(hint string, value ir.Atom) ir.Name {
		p := b.Param(hint, b.TypeOf(value))
		l.registers[p.Name] = value
		return p.Name
	}
	l.more, l.depth, l.at, l.link = declare("more", ir.Bool(true)), declare("depth", ir.Int(0)), declare("at", g.after(first, label(0))), declare("link", label(0))
	saved = append(saved, l.link)
	var stacks []ir.Name
	for _, name := range saved {
		stacks = append(stacks, declare("stack", b.Scratch("stack", ir.ArrayOf(b.Lookup(name).Type, room))))
	}
	state := slices.Concat([]ir.Name{l.more, l.depth, l.at, l.link}, variables, stacks)
	l.set(state, b.While(l.get(state), func(values []ir.Atom) []ir.Atom {
		l.set(state, values)
		for _, k := range g.blocks {
			l.block(k)
		}
		l.callOrReturn(saved, stacks, room)
		return l.get(state)
	}))
	finished := b.Apply(prim.Lt, l.registers[l.depth], ir.Int(0))
	defer b.Under(selfCalls(g.fun, g.fun.Body)[0].Pos, nil)()
	allowed := b.Apply(prim.Or, finished, b.Apply(prim.Lt, room, ir.Int(callstack.Limit)))
	checked := b.Let("", unit, &ir.Assert{Cond: allowed, Message: callstack.TooDeep(callstack.Limit)})
	return append([]ir.Atom{g.after([]ir.Atom{checked}, finished)}, l.get(ir.NamesOf(g.returned))...)
}

// after emits a value behind the certificates that are among some others.
func (g *flowGraph) after(others []ir.Atom, value ir.Atom) ir.Atom {
	certs := list.Filter(others, func(a ir.Atom) bool { return a.IsVar() && g.b.TypeOf(a).Same(unit) })
	defer g.b.Under(g.b.Pos, ir.NamesOf(certs))()
	return g.b.Alias(value)
}

func (l *stackLoop) isAt(label ir.Atom) ir.Atom { return l.b.Apply(prim.Eq, l.registers[l.at], label) }

// block runs a block if control is at it.
func (l *stackLoop) block(k *block) {
	b := l.b
	var targets []ir.Name
	code := b.Body(func() (values []ir.Atom) {
		b.Emit(k.stms...)
		assign := func(target ir.Name, value ir.Atom) {
			if _, isVariable := l.registers[target]; isVariable {
				targets, values = append(targets, target), append(values, value)
			}
		}
		defined := ir.Vars(k.writes()[len(k.to):])
		for _, value := range defined {
			assign(value.Name, value)
		}
		for i, target := range k.to {
			assign(target.Name, k.values[i])
		}
		next := label(returning)
		if k.calls {
			next = label(calling)
			assign(l.link, l.labels[k.then])
		} else if k.then != nil {
			next = b.Apply(prim.Select, k.cond, l.labels[k.then], l.labels[k.otherwise])
		}
		assign(l.at, l.after(defined, next))
		return values
	})
	l.set(targets, b.When(l.isAt(l.labels[k]), func() []ir.Atom { return b.Inline(code, maps.Clone(l.registers)) }, l.get(targets)))
}

// callOrReturn ends a trip. Each call has the slot at its depth to itself, and so may always write it.
func (l *stackLoop) callOrReturn(saved, stacks []ir.Name, room ir.Atom) {
	b, r := l.b, l.registers
	for i, stack := range stacks {
		r[stack] = b.Update(r[stack], []ir.DimIndex{ir.At(r[l.depth])}, r[saved[i]])
	}
	calls, returns := l.isAt(label(calling)), l.isAt(label(returning))
	r[l.depth] = b.Apply(prim.Sub, b.Apply(prim.Add, r[l.depth], b.Convert(prim.I64, calls)), b.Convert(prim.I64, returns))
	r[l.more] = b.InBounds([]ir.Atom{r[l.depth]}, []ir.Atom{room})
	l.set(saved, b.When(b.Apply(prim.And, returns, r[l.more]), func() []ir.Atom { return b.RowsAt(l.get(stacks), r[l.depth]) }, l.get(saved)))
	r[l.at] = b.Apply(prim.Select, calls, label(0), b.Apply(prim.Select, returns, r[l.link], r[l.at]))
}

// callStacked makes a recursive call in a thread for each point of s.
func (f *flattener) callStacked(s *space, stm *ir.Stm, fun *ir.Fun) {
	b, text := f.b, "recurses in threads, each with a stack of its own"
	inThreads := func() []ir.Atom {
		return f.rounds(s, nil, stm.Results, nil, func(active *space, now round) (round, *space) {
			// The trips of a round stand for the room that it needs.
			room := b.Apply(prim.Min, b.Apply(prim.Max, now.trips, ir.Int(f.frames)), ir.Int(callstack.Limit))
			results := append([]ir.Param{b.Param("finished", flag)}, f.fresh(stm.Results)...)
			axis, body := f.kernel(active, func() []ir.Atom {
				args := append([]ir.Atom{room}, stm.Exp.(*ir.Call).Args...)
				inline.Call(b, stm.Binding(results, &ir.Call{Fun: fun.Name, Args: args}), f.stackedOf(fun))
				return ir.Atoms(results)
			})
			// Any other version would have a stack for each point, and not for each thread.
			sweep := &ir.Sweep{Axis: axis, Body: body}
			columns := b.SweepResults(sweep)
			b.Emit(&ir.Stm{Certs: b.Certs, Exp: sweep, Results: columns, Attrs: []string{"sequential_inner"}, Pos: b.Pos})
			for i, column := range columns {
				f.load(active, results[i], column.Atom())
			}
			p := f.partition(active, results[0].Atom())
			now.finished, now.used = f.retire(s, p.yes, stm.Results, ir.Atoms(results[1:]), now)
			now.trips = b.Apply(prim.Mul, room, ir.Int(stackGrowth))
			return now, p.no
		})
	}
	if ir.HasArray(fun.Params) || effects.Any(fun.Body, effects.Reads|effects.Spawns|effects.Arrays) {
		f.unpack(s, stm.Results, inThreads(), always(shared))
	} else {
		few := f.threshold("few", b.Apply(prim.Select, b.Apply(prim.Lt, s.size, ir.Int(fewCalls)), ir.Int(plenty), ir.Int(0)))
		f.unpack(s, stm.Results, f.hostBranch(s.size, stm.Results, few, func() []ir.Atom { return f.oneByOne(s, stm) }, inThreads), always(shared))
		text += ", or on the host if there are few"
	}
	f.note(stm, text)
}

// oneByOne makes a call on scalars in a loop of the host.
func (f *flattener) oneByOne(s *space, stm *ir.Stm) bundle {
	b, call := f.b, stm.Exp.(*ir.Call)
	args := f.columns(s.again(), func() []ir.Atom { return call.Args })
	axis := b.Axis(s.size)
	return b.Loop(axis, f.blank(s.size, stm.Results), func(columns []ir.Atom) (next []ir.Atom) {
		results := b.LetAll(f.fresh(stm.Results), &ir.Call{Fun: call.Fun, Args: b.RowsAt(args, axis.Index.Atom())})
		for i, column := range columns {
			next = append(next, b.Update(column, []ir.DimIndex{ir.At(axis.Index.Atom())}, results[i]))
		}
		return next
	})
}
