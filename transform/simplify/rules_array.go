package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// The rules on whole arrays.

// unchanging reports whether a value is a scalar, or an array that is never
// consumed, so that it can be read later than the program does.
func (r *rewriter) unchanging(a ir.Atom) bool {
	return !r.typeOf(a).IsArray() || !r.classes.Consumed(a.Name)
}

// dropIdleUpdate removes xs[i] = xs[i].
func (r *rewriter) dropIdleUpdate(stm *ir.Stm, e *ir.Update) bool {
	read, def := definition[*ir.Index](r, e.Value.Name)
	return def != nil && read.Array == e.Array && slices.Equal(read.Slice, e.Slice) && r.become(stm, ir.Var(e.Array), def)
}

func (r *rewriter) dropIdleRearrange(stm *ir.Stm, e *ir.Rearrange) bool {
	return slices.IsSorted(e.Perm) && r.become(stm, ir.Var(e.Array))
}

func (r *rewriter) joinRearranges(stm *ir.Stm, e *ir.Rearrange) bool {
	inner, def := definition[*ir.Rearrange](r, e.Array)
	return def != nil && r.replace(stm, &ir.Rearrange{Array: inner.Array, Perm: ir.Permuted(inner.Perm, e.Perm)}, def)
}

func (r *rewriter) dropIdleReshape(stm *ir.Stm, e *ir.Reshape) bool {
	return slices.Equal(r.shapeOf(e.Array), stm.Results[0].Type.Shape) && r.become(stm, ir.Var(e.Array))
}

// joinReshapes leaves the host's to the host. It may take a copy, which every thread would repeat.
func (r *rewriter) joinReshapes(stm *ir.Stm, e *ir.Reshape) bool {
	inner, def := definition[*ir.Reshape](r, e.Array)
	return def != nil && r.lookup(e.Array).isPerPoint == r.isPerPoint() && r.replace(stm, &ir.Reshape{Array: inner.Array}, def)
}

// refillInNewShape makes a view of an array with one value throughout into such an
// array itself.
func (r *rewriter) refillInNewShape(stm *ir.Stm, array ir.Name) bool {
	fill, def := definition[*ir.Replicate](r, array)
	return def != nil && r.canRemake(stm, def) && !r.typeOf(fill.Value).IsArray() && r.replace(stm, fill, def)
}

// canRemake reports whether a view may become an array of its own. Unlike the view, that
// needs memory, so its sizes must not differ between threads where its source's do not.
func (r *rewriter) canRemake(view, source *ir.Stm) bool {
	mayVary := func(size ir.Atom) bool {
		return size.Name > 0 && r.lookup(size.Name).isPerPoint && !slices.Contains(source.Results[0].Type.Shape, size)
	}
	return r.inOpenBody(source) && !slices.ContainsFunc(view.Results[0].Type.Shape, mayVary)
}

func (r *rewriter) dropCopy(stm *ir.Stm, e *ir.Manifest) bool {
	return !r.classes.Exclusive(e.Array) && !r.classes.Exclusive(stm.Results[0].Name) && r.become(stm, ir.Var(e.Array))
}

// remakeInsteadOfCopy builds again what is no dearer to build than to copy, after
// which the original is often dead.
func (r *rewriter) remakeInsteadOfCopy(stm *ir.Stm, e *ir.Manifest) bool {
	def := r.lookup(e.Array).def
	if def == nil {
		return false
	}
	switch from := def.Exp.(type) { // partial
	case *ir.Iota, *ir.Scratch:
		return r.replace(stm, from, def)
	case *ir.Index:
		unwritten, whole := definition[*ir.Scratch](r, from.Array)
		return whole != nil && r.replace(stm, unwritten, def)
	case *ir.Replicate:
		return r.unchanging(from.Value) && r.replace(stm, from, def)
	case *ir.Manifest:
		return from.Order == nil && !r.classes.Consumed(from.Array) && r.replace(stm, from, def)
	}
	return false
}

func (r *rewriter) replicateEqualRows(stm *ir.Stm, e *ir.ArrayLit) bool {
	return len(e.Rows) > 0 && !slices.ContainsFunc(e.Rows, func(row ir.Atom) bool { return row != e.Rows[0] }) &&
		r.replace(stm, &ir.Replicate{Value: e.Rows[0]})
}

// maxPackedBytes stops literals of literals from multiplying their data.
const maxPackedBytes = 1 << 20

func (r *rewriter) packConstantRows(stm *ir.Stm, e *ir.ArrayLit) bool {
	var data []byte
	var through []*ir.Stm
	for _, row := range e.Rows {
		if !row.IsVar() {
			data = row.Const.Append(data)
		} else if constant, def := definition[*ir.ArrayConst](r, row.Name); def != nil && len(data) < maxPackedBytes {
			data, through = append(data, constant.Data...), append(through, def)
		} else {
			return false
		}
	}
	return len(data) > 0 && r.replace(stm, &ir.ArrayConst{Data: string(data)}, through...)
}

func (r *rewriter) joinReplicates(stm *ir.Stm, e *ir.Replicate) bool {
	inner, def := definition[*ir.Replicate](r, e.Value.Name)
	return def != nil && r.unchanging(inner.Value) && r.replace(stm, inner, def)
}

func (r *rewriter) copyLoneOperand(stm *ir.Stm, e *ir.Concat) bool {
	return len(e.Arrays) == 1 && slices.Equal(r.shapeOf(e.Arrays[0]), stm.Results[0].Type.Shape) &&
		r.replace(stm, &ir.Manifest{Array: e.Arrays[0]})
}

const maxConcatOperands = 32

// flattenConcat drops empty operands, and takes in those of inner concatenations.
func (r *rewriter) flattenConcat(stm *ir.Stm, e *ir.Concat) bool {
	var arrays []ir.Name
	var through []*ir.Stm
	for i, array := range e.Arrays {
		inner, def := definition[*ir.Concat](r, array)
		switch {
		case r.shapeOf(array)[0].Is(0) && r.isPlain(array):
		case def != nil && len(arrays)+len(inner.Arrays)+len(e.Arrays)-i <= maxConcatOperands && !slices.ContainsFunc(inner.Arrays, r.classes.Consumed):
			arrays, through = append(arrays, inner.Arrays...), append(through, def)
		default:
			arrays = append(arrays, array)
		}
	}
	return len(arrays) > 0 && !slices.Equal(arrays, e.Arrays) && r.replace(stm, &ir.Concat{Arrays: arrays}, through...)
}

// isPlain reports whether an array is a parameter or a literal, with no check that
// would be lost with it.
func (r *rewriter) isPlain(array ir.Name) bool {
	def := r.lookup(array).def
	return def == nil || len(def.Certs) == 0 && !effects.HasBodies(def.Exp) && !effects.IsView(def)
}
