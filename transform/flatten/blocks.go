package flatten

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// block is a basic block of a recursive function. Only the branches and loops that hold a
// recursive call are taken apart, and the others are statements in it.
type block struct {
	stms []*ir.Stm
	// At its end it sets the variables in to, and goes on at then if cond
	// holds and at otherwise if not. A block without then returns.
	to, values      []ir.Atom
	cond            ir.Atom
	then, otherwise *block
	// calls is set if a recursive call comes between it and then.
	calls bool
	// live are the scalars that it or a later block of the same call reads, and does not set first.
	live map[ir.Name]bool
}

// flowGraph is a recursive function as such blocks, in the order of the source.
type flowGraph struct {
	b      *ir.Builder
	fun    *ir.Fun
	blocks []*block
	// changing marks the parameters that some call passes another value for. A call sets
	// args for those, and a return sets returned.
	changing       []bool
	args, returned []ir.Atom
	// inside has the names that differ between calls.
	inside variance.Inside
	// unfit is set if a call is in a parallel construct, or an array must outlive its block.
	unfit bool
}

// selfCalls returns the calls that fun makes of itself in n.
func selfCalls(fun *ir.Fun, n ir.Node) (found []*ir.Stm) {
	ir.Each(n, func(stm *ir.Stm) {
		if call, ok := stm.Exp.(*ir.Call); ok && call.Fun == fun.Name {
			found = append(found, stm)
		}
	})
	return found
}

// changingParams marks those for which one of the calls passes another value.
func changingParams(fun *ir.Fun, calls []*ir.Stm) (changing []bool) {
	for i, p := range fun.Params {
		changing = append(changing, slices.ContainsFunc(calls, func(call *ir.Stm) bool { return call.Exp.(*ir.Call).Args[i] != p.Atom() }))
	}
	return changing
}

// flowGraphOf returns nil unless only scalars need to pass between the blocks.
func flowGraphOf(b *ir.Builder, fun *ir.Fun) *flowGraph {
	g := &flowGraph{b: b, fun: fun, changing: changingParams(fun, selfCalls(fun, fun.Body)), inside: variance.BoundIn(fun.Body)}
	params := ir.Kept(fun.Params, g.changing)
	if ir.HasArray(params) || ir.HasArray(fun.Results) {
		return nil
	}
	g.args, g.returned = ir.Atoms(b.Like(ir.Atoms(params))), ir.Atoms(b.Like(fun.Body.Results))
	for _, p := range slices.Concat(ir.Atoms(params), g.args, g.returned) {
		g.inside[p.Name] = true
	}
	g.add(g.receiving(params, g.args))
	g.body(fun.Body).set(g.returned, fun.Body.Results)
	definitions := uses.DefinitionsIn(fun.Body)
	for _, k := range g.blocks {
		g.repeatViews(k, definitions)
	}
	if g.unfit {
		return nil
	}
	g.findLive()
	return g
}

func (g *flowGraph) add(k *block) *block {
	g.blocks = append(g.blocks, k)
	return k
}

func (g *flowGraph) last() *block { return g.blocks[len(g.blocks)-1] }

// receiving returns a block that starts by binding params.
func (g *flowGraph) receiving(params []ir.Param, values []ir.Atom) *block {
	return &block{stms: g.b.Collect(func() { g.b.Define(params, values...) })}
}

func (k *block) set(variables, values []ir.Atom) *block {
	k.to, k.values = append(k.to, variables...), append(k.values, values...)
	return k
}

func (k *block) jump(next *block) { k.cond, k.then, k.otherwise = ir.Bool(true), next, next }

// body continues the last block with a body, and returns the block in which that ends.
func (g *flowGraph) body(body *ir.Body) *block {
	for _, stm := range body.Stms {
		k := g.last()
		if len(selfCalls(g.fun, stm)) == 0 {
			k.stms = append(k.stms, stm)
			continue
		}
		g.unfit = g.unfit || ir.HasArray(stm.Results)
		switch e := stm.Exp.(type) { // partial
		case *ir.Call:
			k.set(g.args, ir.Kept(e.Args, g.changing)).jump(g.add(g.receiving(stm.Results, g.returned)))
			k.calls = true
		case *ir.If:
			after := new(block)
			k.cond, k.then = e.Cond, g.add(new(block))
			g.body(e.Then).set(ir.Atoms(stm.Results), e.Then.Results).jump(after)
			k.otherwise = g.add(new(block))
			g.body(e.Else).set(ir.Atoms(stm.Results), e.Else.Results).jump(after)
			g.add(after)
		case *ir.For, *ir.While:
			g.loop(stm)
		default:
			g.unfit = true
		}
	}
	return g.last()
}

func (g *flowGraph) loop(stm *ir.Stm) {
	b, before := g.b, g.last()
	init, params, body := ir.LoopOf(stm.Exp)
	state, head := ir.Atoms(params), g.add(new(block))
	before.set(state, init).jump(head)
	head.then = g.add(new(block))
	end := g.body(body).set(state, body.Results)
	end.jump(head)
	head.otherwise = g.add(g.receiving(stm.Results, state))
	e, counted := stm.Exp.(*ir.For)
	if !counted {
		head.cond = state[stm.Exp.(*ir.While).Cond]
		return
	}
	index := []ir.Atom{e.Index.Atom()}
	number := func(n int64) ir.Atom { return ir.Const(prim.IntValue(e.Index.Type.Elem, n)) }
	before.set(index, []ir.Atom{number(0)})
	head.stms = b.Collect(func() { head.cond = b.Apply(prim.Lt, index[0], e.Trips) })
	end.stms = append(end.stms, b.Collect(func() { end.set(index, []ir.Atom{b.Apply(prim.Add, index[0], number(1))}) })...)
}

// reads returns the names that a block takes from others.
func (g *flowGraph) reads(k *block) []ir.Name {
	free := ir.Free(&ir.Body{Stms: k.stms, Results: append([]ir.Atom{k.cond}, k.values...)})
	return slices.DeleteFunc(free, func(name ir.Name) bool { return !g.inside[name] })
}

// repeatViews makes a block read only scalars from others. It gets a view from the statement
// that made it, and needs no certificate, since control comes after all of an earlier block's.
func (g *flowGraph) repeatViews(k *block, definitions uses.Definitions) {
	var repeated []*ir.Stm
	seen := map[ir.Name]bool{}
	var need func(name ir.Name)
	need = func(name ir.Name) {
		p, stm := g.b.Lookup(name), definitions[name]
		if seen[name] || !g.inside[name] {
			return
		}
		switch seen[name] = true; {
		case p.Type.Same(unit):
			repeated = append(repeated, g.receiving([]ir.Param{p}, []ir.Atom{ir.UnitAtom()}).stms...)
		case !p.Type.IsArray():
		case stm == nil || !effects.IsView(stm):
			g.unfit = true
		default:
			for _, operand := range ir.Free(stm) {
				need(operand)
			}
			repeated = append(repeated, stm)
		}
	}
	for _, name := range g.reads(k) {
		need(name)
	}
	k.stms = append(repeated, k.stms...)
}

// writes returns the variables that a block sets.
func (k *block) writes() []ir.Name {
	names := ir.NamesOf(k.to)
	for _, stm := range k.stms {
		names = append(names, ir.Names(stm.Results)...)
	}
	return names
}

func (g *flowGraph) findLive() {
	for _, k := range g.blocks {
		k.live = list.Set(g.reads(k))
	}
	for again := true; again; {
		again = false
		for _, k := range slices.Backward(g.blocks) {
			if k.then == nil {
				continue
			}
			before, after := len(k.live), maps.Clone(k.then.live)
			maps.Copy(after, k.otherwise.live)
			for _, name := range k.writes() {
				delete(after, name)
			}
			maps.Copy(k.live, after)
			again = again || len(k.live) > before
		}
	}
}

// variables returns the scalars that pass between blocks, and those of them that a call must save.
func (g *flowGraph) variables() (all, saved []ir.Name) {
	isVariable, isSaved := map[ir.Name]bool{}, map[ir.Name]bool{}
	for _, k := range g.blocks {
		if maps.Copy(isVariable, k.live); k.calls {
			maps.Copy(isSaved, k.then.live)
		}
	}
	for _, result := range g.returned {
		isVariable[result.Name] = true
		delete(isSaved, result.Name)
	}
	return slices.Sorted(maps.Keys(isVariable)), slices.Sorted(maps.Keys(isSaved))
}
