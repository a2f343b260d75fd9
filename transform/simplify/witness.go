package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// In a kernel, a check that every point or iteration makes on its own index plus an
// offset is made for one index, the first that fails if any does:
//
//	segMap i < n { assert (i < m) "{i}" }   =>   w = if m < n then m else 0; assert (w < m) "{w}"
//
// That is invariant, so the hoister takes it out of the kernel or the loop.

// counted is an index of the open body plus an offset, and the limits put on it.
type counted struct {
	value, index, offset ir.Atom
	// The index runs up to count, and the value must stay below limit.
	count, limit ir.Atom
	hasFloor     bool
}

// witnesses is what the condition of an assertion compares.
type witnesses struct {
	*rewriter
	found []counted
}

func (r *rewriter) checkOnlyFirstFailure(stm *ir.Stm, e *ir.Assert) bool {
	w := witnesses{rewriter: r}
	limits := e.Cond
	// A check that has left a loop holds anyway if the loop does not run.
	if guarded := r.appliedBy(prim.Or, limits); guarded != nil && !w.varies(guarded[0]) {
		limits = guarded[1]
	}
	if r.kernels == 0 || slices.ContainsFunc(ir.Vars(stm.Certs), w.varies) || !w.collect(limits) || len(w.found) == 0 {
		return false
	}
	for _, value := range e.Values {
		if w.varies(value) && w.position(value) < 0 {
			return false
		}
	}
	for _, c := range w.found {
		if c.limit == (ir.Atom{}) || !c.hasFloor && !r.ranges.Prover().NonNegative(c.offset) {
			return false
		}
	}
	first := map[ir.Name]ir.Atom{}
	for _, c := range w.found {
		startsInside := r.apply(prim.And, prim.Bool, r.apply(prim.Le, prim.I64, ir.Int(0), c.offset), r.apply(prim.Lt, prim.I64, c.offset, c.limit))
		leaves := r.apply(prim.Lt, prim.I64, r.apply(prim.Sub, prim.I64, c.limit, c.offset), c.count)
		first[c.value.Name] = r.apply(prim.Select, prim.I64, r.apply(prim.And, prim.Bool, startsInside, leaves), c.limit, c.offset)
	}
	values := ir.Substituter(first).AtomList(e.Values)
	return r.replace(stm, &ir.Assert{Cond: w.instantiate(e.Cond, first), Message: e.Message, Values: values})
}

func (w *witnesses) varies(a ir.Atom) bool { return a.Name > 0 && w.lookup(a.Name).depth == w.depth }

func (w *witnesses) position(value ir.Atom) int {
	return slices.IndexFunc(w.found, func(c counted) bool { return c.value == value })
}

// collect reports whether a condition is made of limits on counted values.
func (w *witnesses) collect(cond ir.Atom) bool {
	e, def := definition[*ir.Apply](w.rewriter, cond.Name)
	switch {
	case !w.varies(cond):
		return true
	case def == nil:
		return false
	case e.Op == prim.And:
		return w.collect(e.Args[0]) && w.collect(e.Args[1])
	case e.Op == prim.Le && e.Args[0] == ir.Int(0):
		c := w.counting(e.Args[1])
		if c != nil {
			c.hasFloor = true
		}
		return c != nil
	case e.Op == prim.Lt && e.Type == prim.I64 && !w.varies(e.Args[1]):
		c := w.counting(e.Args[0])
		if c == nil || c.limit != (ir.Atom{}) {
			return false
		}
		c.limit = e.Args[1]
		return true
	default:
		return false
	}
}

// counting returns the entry of a value, unless its index already serves another.
func (w *witnesses) counting(value ir.Atom) *counted {
	if i := w.position(value); i >= 0 {
		return &w.found[i]
	}
	c := counted{value: value, index: value, offset: ir.Int(0)}
	if args := w.appliedBy(prim.Add, value); args != nil {
		if c.index, c.offset = args[0], args[1]; w.varies(c.offset) {
			c.index, c.offset = args[1], args[0]
		}
	}
	count, isIndex := w.ranges.Limit(c.index.Name)
	if c.count = count; !isIndex || !w.varies(c.index) || w.varies(c.offset) ||
		slices.ContainsFunc(w.found, func(other counted) bool { return other.index == c.index }) {
		return nil
	}
	w.found = append(w.found, c)
	return &w.found[len(w.found)-1]
}

func (w *witnesses) instantiate(a ir.Atom, first map[ir.Name]ir.Atom) ir.Atom {
	if value, ok := first[a.Name]; ok {
		return value
	}
	e, def := definition[*ir.Apply](w.rewriter, a.Name)
	if def == nil || !w.varies(a) {
		return a
	}
	return w.apply(e.Op, e.Type, w.instantiate(e.Args[0], first), w.instantiate(e.Args[1], first))
}
