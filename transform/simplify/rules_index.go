package simplify

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// The rules that read through the definition of an array. Through a view they
// always apply, since the array behind it lives as long as the view does. Through
// a fresh array, they need what it was made from to be never consumed.

func (r *rewriter) rewriteIndex(stm *ir.Stm, e *ir.Index) bool {
	if r.dropWholeDimensions(stm, e) {
		return true
	}
	def := cmp.Or(r.lookup(e.Array).def, r.literals[e.Array])
	if def == nil {
		return false
	}
	scalar := !stm.Results[0].Type.IsArray()
	switch from := def.Exp.(type) { // partial
	case *ir.Index:
		return r.indexThroughSlice(stm, e.Slice, from, def)
	case *ir.FlatIndex:
		return r.indexThroughFlatSlice(stm, e.Slice, from, def)
	case *ir.Rearrange:
		return scalar && r.indexThroughRearrange(stm, e.Slice, from, def)
	case *ir.Reshape:
		return r.indexThroughReshape(stm, e.Slice, from, def)
	case *ir.Manifest:
		return scalar && r.indexThroughCopy(stm, e.Slice, from, def)
	case *ir.Iota:
		return r.computeIotaElement(stm, e.Slice[0], from, def)
	case *ir.Replicate:
		return r.pickReplicatedValue(stm, e.Slice, from, def) || r.refillInNewShape(stm, e.Array)
	case *ir.ArrayLit:
		return r.pickLiteralRow(stm, e.Slice, from, def) || scalar && r.selectLiteralElement(stm, e.Slice[0].Start, from, def)
	case *ir.ArrayConst:
		return scalar && r.pickConstantElement(stm, e.Slice, from, def)
	case *ir.Concat:
		return scalar && r.branchOnConcat(stm, e.Slice, from, def)
	case *ir.Sweep:
		return scalar && len(e.Slice) == 1 && r.recomputeMappedElement(stm, e, from, def)
	case *ir.Update:
		return scalar && slices.Equal(e.Slice, from.Slice) && r.become(stm, from.Value, def)
	}
	return false
}

func allFixed(slice []ir.DimIndex) bool {
	return list.All(slice, func(d ir.DimIndex) bool { return d.Fixed })
}

// step computes start + i*stride.
func (r *rewriter) step(start, i, stride ir.Atom) ir.Atom {
	if start.Is(0) && stride.Is(1) {
		return i
	}
	return r.apply(prim.Add, prim.I64, start, r.apply(prim.Mul, prim.I64, i, stride))
}

func (r *rewriter) dropWholeDimensions(stm *ir.Stm, e *ir.Index) bool {
	slice := ir.Trimmed(e.Slice, r.shapeOf(e.Array))
	if len(slice) == 0 {
		return r.become(stm, ir.Var(e.Array))
	}
	return len(slice) < len(e.Slice) && r.replace(stm, &ir.Index{Array: e.Array, Slice: slice})
}

func (r *rewriter) indexThroughSlice(stm *ir.Stm, slice []ir.DimIndex, from *ir.Index, def *ir.Stm) bool {
	joined := make([]ir.DimIndex, 0, len(from.Slice)+len(slice))
	for _, outer := range from.Slice {
		if !outer.Fixed && len(slice) > 0 {
			inner := slice[0]
			slice = slice[1:]
			if inner.Start = r.step(outer.Start, inner.Start, outer.Stride); !inner.Fixed {
				inner.Stride = r.apply(prim.Mul, prim.I64, inner.Stride, outer.Stride)
			}
			outer = inner
		}
		joined = append(joined, outer)
	}
	return r.replace(stm, &ir.Index{Array: from.Array, Slice: append(joined, slice...)}, def)
}

func (r *rewriter) indexThroughFlatSlice(stm *ir.Stm, slice []ir.DimIndex, from *ir.FlatIndex, def *ir.Stm) bool {
	n := len(from.Strides)
	if len(slice) < n || !allFixed(slice[:n]) {
		return false
	}
	at := from.Offset
	for i, stride := range from.Strides {
		at = r.step(at, slice[i].Start, stride)
	}
	return r.replace(stm, &ir.Index{Array: from.Array, Slice: append([]ir.DimIndex{ir.At(at)}, slice[n:]...)}, def)
}

func (r *rewriter) indexThroughRearrange(stm *ir.Stm, slice []ir.DimIndex, from *ir.Rearrange, def *ir.Stm) bool {
	original := ir.Permuted(slice, ir.Inverse(from.Perm))
	return r.replace(stm, &ir.Index{Array: from.Array, Slice: original}, def)
}

// indexThroughReshape applies where the reshape renames or splits one dimension,
// and the index is fixed in what became of it. Joined dimensions would take a
// division to tell apart. An array that is updated keeps its new names for its
// sizes, so that coalescing can compare the reads with the writes.
func (r *rewriter) indexThroughReshape(stm *ir.Stm, slice []ir.DimIndex, from *ir.Reshape, def *ir.Stm) bool {
	old, shape := r.shapeOf(from.Array), def.Results[0].Type.Shape
	if len(shape) < len(old) || len(shape) == len(old) && r.classes.Consumed(from.Array) {
		return false
	}
	dim := 0
	for dim < len(old)-1 && old[dim] == shape[dim] {
		dim++
	}
	end := dim + 1 + len(shape) - len(old)
	if !slices.Equal(old[dim+1:], shape[end:]) || len(slice) < end || !allFixed(slice[dim:end]) {
		return false
	}
	at := slice[dim].Start
	for i := dim + 1; i < end; i++ {
		at = r.step(slice[i].Start, at, shape[i])
	}
	return r.replace(stm, &ir.Index{Array: from.Array, Slice: slices.Concat(slice[:dim], []ir.DimIndex{ir.At(at)}, slice[end:])}, def)
}

func (r *rewriter) indexThroughCopy(stm *ir.Stm, slice []ir.DimIndex, from *ir.Manifest, def *ir.Stm) bool {
	return from.Order == nil && !r.classes.Consumed(from.Array) && r.replace(stm, &ir.Index{Array: from.Array, Slice: slice}, def)
}

// computeIotaElement also makes a slice of an iota a shorter one.
func (r *rewriter) computeIotaElement(stm *ir.Stm, d ir.DimIndex, from *ir.Iota, def *ir.Stm) bool {
	if !d.Fixed && !r.canRemake(stm, def) {
		return false
	}
	t := def.Results[0].Type.Elem
	scaled := func(i ir.Atom) ir.Atom {
		return r.apply(prim.Mul, t, r.let(ir.Scalar(t), &ir.Convert{Value: i}, nil), from.Stride)
	}
	first := r.apply(prim.Add, t, from.Start, scaled(d.Start))
	if d.Fixed {
		return r.become(stm, first, def)
	}
	return r.replace(stm, &ir.Iota{Start: first, Stride: scaled(d.Stride)}, def)
}

// inOpenBody reports whether a definition is in the innermost body. A rule that
// turns a view into a fresh array needs that, or it would allocate in a loop or a
// kernel that did not.
func (r *rewriter) inOpenBody(def *ir.Stm) bool {
	return r.lookup(def.Results[0].Name).depth == r.depth
}

// readPart makes a statement read a scalar or a row that went into a fresh array.
func (r *rewriter) readPart(stm *ir.Stm, part ir.Atom, slice []ir.DimIndex, def *ir.Stm) bool {
	switch result := stm.Results[0]; {
	case !r.typeOf(part).IsArray():
		return r.become(stm, part, def)
	case r.classes.Consumed(part.Name),
		result.Type.IsArray() && (r.classes.Exclusive(part.Name) || r.classes.Exclusive(result.Name)):
		return false
	default:
		return r.replace(stm, &ir.Index{Array: part.Name, Slice: slice}, def)
	}
}

func (r *rewriter) pickReplicatedValue(stm *ir.Stm, slice []ir.DimIndex, from *ir.Replicate, def *ir.Stm) bool {
	added := def.Results[0].Type.Rank() - r.typeOf(from.Value).Rank()
	return len(slice) >= added && allFixed(slice[:added]) && r.readPart(stm, from.Value, slice[added:], def)
}

func (r *rewriter) pickLiteralRow(stm *ir.Stm, slice []ir.DimIndex, from *ir.ArrayLit, def *ir.Stm) bool {
	i, ok := slice[0].Start.Int()
	return ok && slice[0].Fixed && 0 <= i && i < int64(len(from.Rows)) && r.readPart(stm, from.Rows[i], slice[1:], def)
}

// selectLiteralElement keeps a few scalars out of memory.
func (r *rewriter) selectLiteralElement(stm *ir.Stm, i ir.Atom, from *ir.ArrayLit, def *ir.Stm) bool {
	t := def.Results[0].Type
	if t.Rank() > 1 || len(from.Rows) == 0 || len(from.Rows) > 4 {
		return false
	}
	value := from.Rows[0]
	for k, row := range from.Rows[1:] {
		value = r.apply(prim.Select, t.Elem, r.apply(prim.Eq, prim.I64, i, ir.Int(int64(k+1))), row, value)
	}
	return r.become(stm, value, def)
}

func (r *rewriter) pickConstantElement(stm *ir.Stm, slice []ir.DimIndex, from *ir.ArrayConst, def *ir.Stm) bool {
	t := def.Results[0].Type
	var at int64
	for dim, d := range slice {
		i, known := d.Start.Int()
		size, _ := t.Shape[dim].Int()
		if !known || i < 0 || i >= size {
			return false
		}
		at = at*size + i
	}
	bytes := from.Data[int(at)*t.Elem.Size():][:t.Elem.Size()]
	return r.become(stm, ir.Const(prim.Load(t.Elem, []byte(bytes))), def)
}

// branchOnConcat reads from the operand that holds the element. It gives up if
// one of them is a concatenation too, since a chain of those would double at
// every link. An array that every trip of a loop maps over is better made once.
func (r *rewriter) branchOnConcat(stm *ir.Stm, slice []ir.DimIndex, from *ir.Concat, def *ir.Stm) bool {
	if len(from.Arrays) == 0 || len(from.Arrays) > 4 || r.lookup(def.Results[0].Name).depth < r.loops.aroundParallel ||
		slices.ContainsFunc(from.Arrays, func(array ir.Name) bool { return r.classes.Consumed(array) || r.comesFromConcat(array) }) {
		return false
	}
	read := r.readConcat(stm.Results[0].Type, from.Arrays, slice)
	r.splice(read, certsOf(stm, []*ir.Stm{def}))
	return r.become(stm, read.Results[0], def)
}

func (r *rewriter) readConcat(t ir.Type, arrays []ir.Name, slice []ir.DimIndex) *ir.Body {
	body := new(ir.Body)
	let := func(t ir.Type, exp ir.Exp) ir.Atom {
		result := ir.Param{Name: r.fresh(), Type: t}
		body.Stms = append(body.Stms, &ir.Stm{Exp: exp, Results: []ir.Param{result}, Pos: r.pos})
		return result.Atom()
	}
	if len(arrays) == 1 {
		body.Results = []ir.Atom{let(t, &ir.Index{Array: arrays[0], Slice: slice})}
		return body
	}
	args := []ir.Atom{slice[0].Start, r.shapeOf(arrays[0])[0]}
	inFirst := let(ir.Scalar(prim.Bool), &ir.Apply{Op: prim.Lt, Type: prim.I64, Args: args})
	beyond := slices.Clone(slice)
	beyond[0].Start = let(ir.Scalar(prim.I64), &ir.Apply{Op: prim.Sub, Type: prim.I64, Args: args})
	body.Results = []ir.Atom{let(t, &ir.If{Cond: inFirst, Then: r.readConcat(t, arrays[:1], slice), Else: r.readConcat(t, arrays[1:], beyond)})}
	return body
}

// comesFromConcat reports whether reading the array could lead to a Concat.
func (r *rewriter) comesFromConcat(array ir.Name) bool {
	for array > 0 && r.typeOf(ir.Var(array)).IsArray() {
		def := r.lookup(array).def
		if def == nil {
			return false
		}
		switch e := def.Exp.(type) { // partial
		case *ir.Concat:
			return true
		case *ir.Manifest:
			array = e.Array
		case *ir.Replicate:
			array = e.Value.Name
		case *ir.ArrayLit:
			return def.Results[0].Type.Rank() > 1
		default:
			if !effects.IsView(def) {
				return false
			}
			array = ir.AliasingOf(e, nil).Operands[0]
		}
	}
	return false
}
