package resident

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// block is element code that one thread will run.
type block struct {
	// stms are its own statements, and the recipes that those use.
	stms     []*ir.Stm
	replayed map[*recipe]bool
	// results are those of its own statements, and bound has what binds each.
	results []ir.Param
	bound   uses.Definitions
	fails   bool
}

func (b *block) binds(name ir.Name) bool { return b.bound[name] != nil }

// canBeOvertakenBy reports whether the host can do a later step before it launches
// the block. Of two checks that fail, the first in the program is reported.
func (b *block) canBeOvertakenBy(s *step) bool {
	t := s.traits
	return s.kind == movable && !t.reads && !t.writes && (!t.fails || !b.fails) && !slices.ContainsFunc(s.inputs, b.binds)
}

func (r *rewriter) addToBlock(stm *ir.Stm, inputs []ir.Name, t traits) {
	if r.pending == nil {
		r.pending = &block{replayed: map[*recipe]bool{}, bound: uses.Definitions{}}
	}
	b := r.pending
	b.stms = append(r.replay(b.stms, inputs, b.replayed), stm)
	b.results, b.fails = append(b.results, stm.Results...), b.fails || t.fails
	b.bound.Add(stm)
}

// isUsedLater holds for a new scalar too, which is only made to be put in a cell.
func (r *rewriter) isUsedLater(p ir.Param) bool {
	v := r.at(p.Name)
	if !v.known {
		return !p.IsArray()
	}
	return v.lastUse != nil && v.lastUse.end >= r.now
}

// flush emits the pending block, as a kernel of one thread.
func (r *rewriter) flush() {
	b := r.pending
	if r.pending = nil; b == nil || r.copyElement(b) {
		return
	}
	work := &ir.Body{Stms: b.stms}
	var results, scalars []ir.Param
	for _, p := range b.results {
		if !r.isUsedLater(p) {
			continue
		}
		result, after := p, p.Atom()
		if !p.IsArray() && p.Type.Elem != prim.Unit {
			before := r.b.Let(p.Hint, cellType(p.Type), &ir.Scratch{})
			written := r.newCell(p)
			write := &ir.Update{Array: before.Name, Slice: onlyElement(), Value: p.Atom()}
			work.Stms = append(work.Stms, &ir.Stm{Exp: write, Results: []ir.Param{written}, Pos: r.b.Pos})
			result, after = r.newCell(p), written.Atom()
		}
		results, scalars = append(results, result), append(scalars, p)
		work.Results = append(work.Results, after)
	}
	r.b.Emit(&ir.Stm{Exp: &ir.OneThread{Body: ir.Rename(work, r.b.Fresh, nil)}, Results: results, Pos: b.stms[len(b.stms)-1].Pos})
	for i, p := range scalars {
		if results[i].Name != p.Name {
			r.keptIn(results[i].Name, p)
		}
	}
}

// copyElement does a block of one read by a copy, which needs no kernel.
func (r *rewriter) copyElement(b *block) bool {
	stm := b.stms[0]
	read, ok := stm.Exp.(*ir.Index)
	if !ok || len(b.stms) > 1 || stm.Results[0].Type.Elem == prim.Unit || r.movedCheck && len(stm.Certs) > 0 {
		return false
	}
	slice := slices.Clone(read.Slice)
	slice[len(slice)-1] = ir.Span(slice[len(slice)-1].Start, ir.Int(1), ir.Int(1))
	view := r.newCell(stm.Results[0])
	r.b.Emit(stm.Binding([]ir.Param{view}, &ir.Index{Array: read.Array, Slice: slice}))
	r.keptIn(r.b.Copy(view.Atom()).Name, stm.Results[0])
	return true
}
