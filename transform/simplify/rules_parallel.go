package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// parallel rewrites a sweep, a scatter or a kernel, and returns what is left of
// it, if anything.
func (r *rewriter) parallel(stm *ir.Stm) *ir.Stm {
	if r.passOver(stm) {
		return stm
	}
	if stm = r.liftConcatenations(r.scatterPartsTogether(stm)); stm == nil {
		return nil
	}
	outer, assumptions, kernels, loops := r.construct, r.ranges.Mark(), r.kernels, r.loops
	r.loops.aroundParallel = loops.innermost
	if r.construct = ir.ParallelOf(stm.Exp); !ir.IsSOAC(stm.Exp) {
		r.kernels++
	}
	r.assumeArrays(stm.Results)
	stm = withExp(stm, r.bodies.Exp(stm.Exp))
	r.ranges.Release(assumptions)
	r.construct, r.kernels, r.loops = outer, kernels, loops
	if sweep, ok := stm.Exp.(*ir.Sweep); ok && r.host != nil && outer.Body == nil {
		return r.leaveLiftingToHost(stm, sweep)
	} else if ok {
		return r.liftPlainArrays(stm, sweep)
	}
	return stm
}

func (r *rewriter) parallelBody(body *ir.Body) *ir.Body {
	return r.body(body, nil, func() {
		r.bindAll(r.construct.Binders(), nil)
		for _, axis := range r.construct.Space {
			r.bindIndex(&axis.Index, axis.Size)
			r.ranges.AssumeArray(prim.I64, axis.Size)
		}
	})
}

func (r *rewriter) operator(op *ir.Operator) *ir.Operator {
	return combiningBy(op, r.body(op.Body, nil, func() {
		r.bindAll(op.Left, nil)
		r.bindAll(op.Right, nil)
	}))
}

// liftPlainArrays takes out of a sweep the mapped values that only make a
// replicate, an iota or a copy, which later reads can see through.
func (r *rewriter) liftPlainArrays(stm *ir.Stm, e *ir.Sweep) *ir.Stm {
	return r.lift(stm, e, func(value ir.Atom) (ir.Exp, []ir.Name) { return r.plainArray(stm, e.Axis, value) })
}

// liftConcatenations does so for copies of a concatenation, as in map (.0) (xs ++ ys). It comes before the
// body is rewritten, since the read would become a branch, and the operands could not be made in place.
func (r *rewriter) liftConcatenations(stm *ir.Stm) *ir.Stm {
	e, ok := stm.Exp.(*ir.Sweep)
	if !ok || r.placed || r.host != nil {
		return stm
	}
	return r.lift(stm, e, func(value ir.Atom) (ir.Exp, []ir.Name) {
		for _, def := range e.Body.Stms {
			read, reads := def.Exp.(*ir.Index)
			if !reads || def.Results[0].Name != value.Name || len(def.Certs) > 0 || !slices.Equal(read.Slice, []ir.DimIndex{ir.At(e.Axis.Index.Atom())}) {
				continue
			}
			if _, whole := definition[*ir.Concat](r, r.resolved(ir.Var(read.Array)).Name); whole != nil && r.inScope(whole.Results[0].Atom()) {
				return r.copyOfRows(def, e.Axis, stm.Certs), stm.Certs
			}
		}
		return nil, nil
	})
}

// lift takes out of a sweep the mapped values for which instead returns another way to make the array.
func (r *rewriter) lift(stm *ir.Stm, e *ir.Sweep, instead func(value ir.Atom) (ir.Exp, []ir.Name)) *ir.Stm {
	keep := allKept(len(stm.Results))
	for i := e.Folded(); i < len(stm.Results); i++ {
		exp, certs := instead(e.Body.Results[i])
		if exp == nil {
			continue
		}
		keep[i] = false
		r.stm(&ir.Stm{Certs: certs, Exp: exp, Results: stm.Results[i : i+1 : i+1], Pos: stm.Pos})
	}
	switch {
	case !slices.Contains(keep, false):
		return stm
	case !slices.Contains(keep, true):
		return nil
	default:
		return stm.Keeping(keep)
	}
}

// plainArray returns what makes the array of a mapped value without the sweep.
func (r *rewriter) plainArray(stm *ir.Stm, axis ir.Axis, value ir.Atom) (ir.Exp, []ir.Name) {
	certs := stm.Certs
	if value.Name > 0 { // It may only be another value, after checks from outside.
		if v := r.lookup(value.Name); v.forwarded && list.All(ir.Vars(v.certs), r.inScope) {
			value, certs = v.value, union(certs, v.certs)
		}
	}
	if r.inScope(value) {
		return &ir.Replicate{Value: value}, certs
	}
	if value == axis.Index.Atom() {
		return &ir.Iota{Start: ir.Int(0), Stride: ir.Int(1)}, certs
	}
	def := r.readsRow(axis, value)
	if def == nil {
		return nil, nil
	}
	certs = union(certs, def.Certs)
	return r.copyOfRows(def, axis, certs), certs
}

// copyOfRows returns what makes the array of all the rows that a statement reads along an axis.
func (r *rewriter) copyOfRows(read *ir.Stm, axis ir.Axis, certs []ir.Name) ir.Exp {
	rows := &ir.Index{Array: read.Exp.(*ir.Index).Array, Slice: []ir.DimIndex{ir.Span(ir.Int(0), axis.Size, ir.Int(1))}}
	return &ir.Manifest{Array: r.let(ir.ArrayOf(read.Results[0].Type, axis.Size), rows, certs).Name}
}

// readsRow returns the definition of a value that is the row at a sweep's index of an array from outside.
func (r *rewriter) readsRow(axis ir.Axis, value ir.Atom) *ir.Stm {
	read, def := definition[*ir.Index](r, value.Name)
	if def == nil || len(read.Slice) != 1 || read.Slice[0] != ir.At(axis.Index.Atom()) || !r.inScope(ir.Var(read.Array)) ||
		slices.ContainsFunc(def.Certs, func(cert ir.Name) bool { return !r.inScope(ir.Var(cert)) }) {
		return nil
	}
	return def
}

// maxRecomputed bounds the operations that are repeated to save a read.
const maxRecomputed = 4

// dearerThanRead reports whether a body has any dear statement beyond one integer
// division, which is what it takes to wrap an index around.
func dearerThanRead(body *ir.Body) bool {
	dear := list.Filter(body.Stms, isDear)
	if len(dear) != 1 {
		return len(dear) > 1
	}
	e, ok := dear[0].Exp.(*ir.Apply)
	return !ok || !e.Type.IsInt() || !e.Op.Divides()
}

// recomputeMappedElement reads an array like "map (+1) (iota n)" by redoing the
// little arithmetic that made the element.
func (r *rewriter) recomputeMappedElement(stm *ir.Stm, e *ir.Index, from *ir.Sweep, def *ir.Stm) bool {
	if !ir.IsMap(from) || len(from.Body.Stms) > maxRecomputed || dearerThanRead(from.Body) {
		return false
	}
	body := ir.Rename(from.Body, r.fresh, map[ir.Name]ir.Atom{from.Axis.Index.Name: e.Slice[0].Start})
	r.splice(body, nil)
	return r.become(stm, body.Results[ir.Position(def.Results, e.Array)], def)
}
