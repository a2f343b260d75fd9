package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// maxSharedSize bounds the statements with bodies that are compared with others.
// A body is hashed once for each statement around it that is.
const maxSharedSize = 100

// expressions holds the statements in scope, by the hash of what they compute.
type expressions struct {
	byHash map[uint64]expression
	added  []uint64
	// forks counts them or, in a fork, is its number. Released has the statements that were
	// in scope at some, for those to find through host.
	forks    int
	released map[uint64][]expression
	host     *expressions
}

// expression is a statement that is in scope at the forks from one number to before another.
type expression struct {
	stm         *ir.Stm
	from, until int
}

func (e *expressions) mark() int { return len(e.added) }

func (e *expressions) release(mark int) {
	for _, hash := range e.added[mark:] {
		if e.released != nil && e.byHash[hash].from < e.forks {
			e.released[hash] = append(e.released[hash], expression{e.byHash[hash].stm, e.byHash[hash].from, e.forks})
		}
		delete(e.byHash, hash)
	}
	e.added = e.added[:mark]
}

// noteFork returns the number of a new one.
func (e *expressions) noteFork() int {
	if e.released == nil {
		e.released = map[uint64][]expression{}
	}
	e.forks++
	return e.forks - 1
}

func (e *expressions) find(hash uint64) *ir.Stm {
	if x, ok := e.byHash[hash]; ok || e.host == nil {
		return x.stm
	}
	if x, ok := e.host.byHash[hash]; ok && x.from <= e.forks {
		return x.stm
	}
	for _, x := range e.host.released[hash] {
		if x.from <= e.forks && e.forks < x.until {
			return x.stm
		}
	}
	return nil
}

func (e *expressions) add(hash uint64, stm *ir.Stm) {
	if e.byHash == nil {
		e.byHash = map[uint64]expression{}
	}
	e.byHash[hash] = expression{stm: stm, from: e.forks}
	e.added = append(e.added, hash)
}

// shareRepeated forwards a statement to an earlier one that computes the same, or
// else makes it available to later ones.
func (r *rewriter) shareRepeated(stm *ir.Stm) bool {
	if effects.Of(stm).Has(effects.Hides|effects.Traces|effects.Consumes|effects.Accumulates) || r.makesExclusive(stm) {
		return false
	}
	hash := hashOf(stm)
	earlier := r.available.find(hash)
	if earlier == nil {
		r.available.add(hash, stm)
		return false
	}
	if !computeSame(earlier, stm) || ir.Contributes(stm) {
		return false
	}
	// An unused check must not take the place of one in a body that may never run.
	if r.isUntrimmed && !r.inOpenBody(earlier) && (len(without(earlier.Certs, stm)) > 0 || effects.Any(earlier, effects.Asserts|effects.Calls)) {
		return false
	}
	r.forwardAll(stm.Results, ir.Atoms(earlier.Results), without(stm.Certs, earlier))
	return true
}

// makesExclusive reports whether a statement makes an array that must have its memory to itself.
// At the mem stage all must, since their blocks may be in other use before and after.
func (f *function) makesExclusive(stm *ir.Stm) bool {
	if f.placed {
		return f.isPlaced(stm) && !effects.IsView(stm) || ir.Is[*ir.Arena](stm)
	}
	for i := range stm.Results {
		if p := &stm.Results[i]; p.Type.IsArray() && f.classes.Exclusive(p.Name) {
			return !effects.IsView(stm) || effects.Of(stm).Has(effects.Hides)
		}
	}
	return false
}

const hashFactor = 0x9e3779b97f4a7c15

func hashAtom(a ir.Atom) uint64 {
	h := (uint64(a.Name)<<8 ^ uint64(a.Const.Type) ^ a.Const.Bits*hashFactor) * hashFactor
	return (h ^ h>>32) * hashFactor
}

func hashOf(stm *ir.Stm) (hash uint64) {
	if e, ok := stm.Exp.(*ir.Apply); ok {
		hash = uint64(e.Op)<<8 | uint64(e.Type)
		for _, arg := range e.Args {
			if !e.Op.Commutes(e.Type) {
				hash *= hashFactor
			}
			hash += hashAtom(arg)
		}
		return hash
	}
	hash = ir.Hash(stm.Exp)
	if len(stm.Results) == 1 {
		t := stm.Results[0].Type
		hash += uint64(t.Elem)
		for _, size := range t.Shape {
			hash = hash*hashFactor + hashAtom(size)
		}
	}
	return hash
}

func computeSame(a, b *ir.Stm) bool {
	if x, ok := a.Exp.(*ir.Apply); ok {
		y, ok := b.Exp.(*ir.Apply)
		return ok && x.Op == y.Op && x.Type == y.Type &&
			(slices.Equal(x.Args, y.Args) || x.Op.Commutes(x.Type) && x.Args[0] == y.Args[1] && x.Args[1] == y.Args[0])
	}
	return ir.Equal(&ir.Stm{Exp: a.Exp, Results: a.Results, Attrs: a.Attrs}, &ir.Stm{Exp: b.Exp, Results: b.Results, Attrs: b.Attrs})
}
