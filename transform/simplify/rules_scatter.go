package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// These bound the copies of a scatter's body, and its statements.
const maxScatterParts, maxSplitScatter = 8, 16

// scatterPartsTogether turns a scatter of concatenations of equally long arrays into one that makes a write for
// each part at every index. The map that made the parts, as in a stage of an FFT, can then be fused into it.
//
//	scatter i < n+n { (is ++ js)[i], (xs ++ ys)[i] }
//	scatter i < n   { is[i], xs[i], js[i], ys[i] }
func (r *rewriter) scatterPartsTogether(stm *ir.Stm) *ir.Stm {
	e, ok := stm.Exp.(*ir.Scatter)
	if !ok || !r.precedesFusion || len(e.Targets) > 1 || len(e.Body.Stms) > maxSplitScatter || !effects.Only(e.Body, effects.Computes|effects.Loads) {
		return stm
	}
	target := e.Targets[0]
	if target.Combine != nil || target.Current != nil || target.More > 0 || r.typeOf(ir.Var(target.Dests[0])).Rank() > target.Rank {
		return stm
	}
	parts, certs := map[*ir.Stm][]ir.Name{}, stm.Certs
	var first []ir.Name
	for _, def := range e.Body.Stms {
		read, reads := def.Exp.(*ir.Index)
		if !reads || read.Slice[0] != ir.At(e.Axis.Index.Atom()) {
			continue
		}
		arrays, needed := r.equalPartsOf(read.Array, e.Axis.Size)
		if first == nil {
			first = arrays
		}
		if arrays != nil && len(arrays) == len(first) && r.shapeOf(arrays[0])[0] == r.shapeOf(first[0])[0] {
			parts[def], certs = arrays, union(certs, needed)
		}
	}
	if first == nil {
		return stm
	}
	axis, body := ir.Axis{Index: ir.Param{Name: r.fresh(), Type: e.Axis.Index.Type}, Size: r.shapeOf(first[0])[0]}, new(ir.Body)
	apply := func(op prim.Op, args ...ir.Atom) ir.Atom {
		result := ir.Param{Name: r.fresh(), Type: axis.Index.Type}
		body.Stms = append(body.Stms, &ir.Stm{Exp: &ir.Apply{Op: op, Type: prim.I64, Args: args}, Results: []ir.Param{result}, Pos: stm.Pos})
		return result.Atom()
	}
	for part := range first {
		whole := apply(prim.Add, axis.Index.Atom(), apply(prim.Mul, axis.Size, ir.Int(int64(part))))
		rename := ir.Renamer(r.fresh, map[ir.Name]ir.Atom{e.Axis.Index.Name: whole})
		for _, def := range e.Body.Stms {
			if arrays := parts[def]; arrays != nil {
				def = def.With(&ir.Index{Array: arrays[part], Slice: slices.Concat([]ir.DimIndex{ir.At(axis.Index.Atom())}, def.Exp.(*ir.Index).Slice[1:])})
			}
			body.Stms = append(body.Stms, rename.Stm(def))
		}
		body.Results = append(body.Results, rename.AtomList(e.Body.Results)...)
	}
	target.More = len(first) - 1
	return &ir.Stm{Certs: certs, Exp: &ir.Scatter{Targets: []ir.Target{target}, Axis: axis, Body: body}, Results: stm.Results, Attrs: stm.Attrs, Pos: stm.Pos}
}

// equalPartsOf returns the equally long arrays that were concatenated to one of this length, and the certificates for that.
func (r *rewriter) equalPartsOf(array ir.Name, length ir.Atom) (parts, certs []ir.Name) {
	if v := r.lookup(array); v.forwarded {
		array, certs = v.value.Name, v.certs
	}
	shape := r.shapeOf(array)
	if coerced, def := definition[*ir.Reshape](r, array); def != nil && slices.Equal(r.shapeOf(coerced.Array)[1:], shape[1:]) && len(shape) == 1 {
		array, certs = coerced.Array, union(certs, def.Certs)
	}
	whole, def := definition[*ir.Concat](r, array)
	if def == nil || shape[0] != length || len(whole.Arrays) < 2 || len(whole.Arrays) > maxScatterParts {
		return nil, nil
	}
	isAlike := func(part ir.Name) bool {
		return r.shapeOf(part)[0] == r.shapeOf(whole.Arrays[0])[0] && !r.classes.Consumed(part)
	}
	if !list.All(whole.Arrays, isAlike) {
		return nil, nil
	}
	return whole.Arrays, union(certs, def.Certs)
}
