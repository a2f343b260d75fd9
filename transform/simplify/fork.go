package simplify

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Large kernels, and large outermost sweeps, are simplified in parallel.
//
// The rewriter passes over each, and notes what it knew there. It then gives each a rewriter
// of its own. Those share its table of names, in which they write only the entries of their own.
//
// The collector first has each collected as if all its results were needed. Only where that
// turns out wrong does it go inside one itself.

// isLarge reports whether a statement is worth a fork. No such statement is ever shared.
func isLarge(stm *ir.Stm) bool {
	return len(stm.Results) > 0 && (ir.IsKernel(stm.Exp) || ir.IsSOAC(stm.Exp)) && ir.Exceeds(stm.Exp, maxSharedSize)
}

// fork is a statement that has been passed over.
type fork struct {
	stm    *ir.Stm
	depth  int32
	loops  loops
	ranges *ranges.Facts
	// number counts the forks before it.
	number int
}

// passOver reports whether a parallel construct is left to a fork.
func (r *rewriter) passOver(stm *ir.Stm) bool {
	if r.host != nil || r.construct.Body != nil || !isLarge(stm) || r.lifting[stm.Results[0].Name] {
		return false
	}
	r.forks[stm] = &fork{stm, r.depth, r.loops, r.ranges.Fork(), r.available.noteFork()}
	r.visited += maxSharedSize + 1
	return true
}

// joined returns host code with what its forks make of their statements. It runs no others, since
// what the open scope takes for granted need not hold for those.
func (r *rewriter) joined(body *ir.Body) *ir.Body {
	passed := ir.FindOnHost(body, func(stm *ir.Stm) bool { return r.forks[stm] != nil })
	forks := list.Map(passed, func(stm *ir.Stm) *fork { return r.forks[stm] })
	shared := ir.Name(r.Names)
	r.locals.Share(shared)
	r.ranges.Share()
	rewriters := make([]*rewriter, len(forks))
	made := ir.Apart(&r.Names, len(forks), r.ctx.Tasks(r.Name), func(i int) ([]*ir.Stm, int) {
		own := *r.function
		own.out = nil
		k := newRewriter(&own, forks[i].ranges)
		k.host, k.shared, k.depth, k.pos = r, shared, forks[i].depth, forks[i].stm.Pos
		k.loops, k.available.host, k.available.forks = forks[i].loops, &r.available, forks[i].number
		rewriters[i] = k
		stm := k.parallel(forks[i].stm)
		return []*ir.Stm{stm}, k.Names
	})
	for i, k := range rewriters {
		forks[i].stm = made[i][0]
		maps.Copy(r.unprovable, k.unprovable)
		maps.Copy(r.lifting, k.lifting)
	}
	return ir.MapOnHost(body, func(stm *ir.Stm) *ir.Stm {
		if f := r.forks[stm]; f != nil {
			delete(r.forks, stm)
			return f.stm
		}
		return stm
	})
}

// leaveLiftingToHost is liftPlainArrays in a fork, which can add nothing to the host's code. So
// the host takes the sweep itself in the next round, which the copy makes sure of.
func (r *rewriter) leaveLiftingToHost(stm *ir.Stm, e *ir.Sweep) *ir.Stm {
	isPlain := func(value ir.Atom) bool {
		return r.inScope(value) || value == e.Axis.Index.Atom() || r.readsRow(e.Axis, value) != nil
	}
	if !slices.ContainsFunc(e.Body.Results[e.Folded():], isPlain) {
		return stm
	}
	r.lifting[stm.Results[0].Name] = true
	return new(*stm)
}

// collected is a large statement without its dead code, and the names from outside that it needs.
type collected struct {
	stm    *ir.Stm
	inputs []ir.Name
	// order is its position among the others.
	order int
}

func (c *collector) collectLarge() {
	large := ir.FindOnHost(c.Body, isLarge)
	c.large = map[*ir.Stm]*collected{}
	for i, stm := range large {
		c.large[stm] = &collected{order: i}
	}
	c.ctx.Tasks(c.Name)(len(large), func(i int) {
		own := newCollector(&function{funs: c.funs, placed: c.placed})
		own.Body = &ir.Body{Stms: large[i : i+1], Results: ir.Atoms(large[i].Results)}
		made := c.large[large[i]]
		made.stm, made.inputs = own.run().Stms[0], own.inputs
	})
}

// settleLast marks what the last of the waiting statements needs. All else has been marked, so
// a result that is not needed by now can only become so around a loop.
func (c *collector) settleLast() {
	stm := slices.MaxFunc(c.waiting, func(a, b *ir.Stm) int { return c.large[a].order - c.large[b].order })
	c.waiting = slices.DeleteFunc(c.waiting, func(other *ir.Stm) bool { return other == stm })
	used := c.used(stm.Results)
	if !slices.Contains(used, false) {
		c.needs.UseList(c.large[stm].inputs)
		return
	}
	delete(c.large, stm)
	c.locateWithin(stm)
	c.sites.At(stm.Results[0].Name).opened = false
	c.pending = ir.Names(ir.Kept(stm.Results, used))
}
