package pull

import (
	"slices"
	"sync"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// A map kernel whose results are only reshaped takes on their shape:
//
//	xs: [n*m]f32 = segMap k < n*m { ... k / m ... k % m ... }; ys: [n][m]f32 = reshape xs
//	xs: [n][m]f32 = segMap i < n, j < m { k = i*m + j; ... i ... j ... }
//
// Later passes then see rows and columns in place of quotients, so the kernel can be
// tiled, and its result built in a part of a larger matrix.

// reshaper works on the host code of one function.
type reshaper struct {
	b    *ir.Builder
	defs uses.Definitions
}

// withShapedKernels returns the very function if no kernel changes.
func withShapedKernels(fun *ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	if ir.FindOnHost(fun.Body, ir.Is[*ir.Reshape]) == nil || ir.FindOnHost(fun.Body, ir.Is[*ir.SegMap]) == nil {
		return fun
	}
	r := reshaper{ir.BuilderFor(fun, globals), uses.DefinitionsIn(fun.Body)}
	if body := r.body(fun.Body); body != fun.Body {
		return r.b.Finish(fun, body)
	}
	return fun
}

func (r reshaper) body(body *ir.Body) *ir.Body {
	reshapes, used := map[ir.Name]*ir.Stm{}, sync.OnceValue(func() uses.Counts { return uses.In(body) })
	for _, stm := range body.Stms {
		if e, ok := stm.Exp.(*ir.Reshape); ok && used()[e.Array] == 1 {
			reshapes[e.Array] = stm
		}
	}
	stms, inner := slices.Clone(body.Stms), ir.Mapper{OnBody: r.body}
	for i := 0; i < len(stms); i++ {
		if ir.IsControl(stms[i].Exp) {
			stms[i] = inner.Stm(stms[i])
		} else if dim, sizes, certs := r.splitOf(stms[i], reshapes); sizes != nil {
			// The checks of the new shape move ahead of the kernel.
			if checks := uses.NeededFor(&ir.Body{Stms: stms[i:]}, ir.Vars(certs)...); effects.Only(&ir.Body{Stms: checks}, effects.Computes|effects.Asserts) {
				stms[i] = r.split(stms[i], dim, sizes).After(certs)
				stms = slices.Insert(slices.DeleteFunc(stms, func(stm *ir.Stm) bool { return slices.Contains(checks, stm) }), i, checks...)
				i += len(checks)
			}
		}
	}
	if slices.Equal(stms, body.Stms) {
		return body
	}
	return &ir.Body{Stms: stms, Results: body.Results}
}

// splitOf returns the axis of a map kernel that all of its results have reshaped to the
// same sizes, and the certificates for that. The sizes are nil if there is none.
func (r reshaper) splitOf(stm *ir.Stm, reshapes map[ir.Name]*ir.Stm) (dim int, sizes []ir.Atom, certs []ir.Name) {
	for i, result := range stm.Results {
		reshape := reshapes[result.Name]
		if reshape == nil || !ir.Is[*ir.SegMap](stm) {
			return 0, nil, nil
		}
		from, to := result.Type.Shape, reshape.Results[0].Type.Shape
		leading, trailing := lmad.Regrouped(from, to)
		own := to[leading : len(to)-trailing]
		if len(from) != leading+1+trailing || len(own) < 2 || leading >= len(ir.SpaceOf(stm.Exp)) ||
			!r.isProduct(from[leading], own) || i > 0 && (leading != dim || !slices.Equal(own, sizes)) {
			return 0, nil, nil
		}
		dim, sizes, certs = leading, own, append(certs, reshape.Certs...)
	}
	return dim, sizes, certs
}

// isProduct reports whether a size is computed from some others, which are so known wherever it is.
func (r reshaper) isProduct(size ir.Atom, factors []ir.Atom) bool {
	var expand func(size ir.Atom, depth int) ir.Poly
	expand = func(size ir.Atom, depth int) ir.Poly {
		if e := r.defs.Apply(size, prim.Mul); e != nil && depth > 1 && !slices.Contains(factors, size) {
			return expand(e.Args[0], depth-1).Mul(expand(e.Args[1], depth-1))
		}
		return ir.PolyOf(size)
	}
	product := expand(size, len(factors))
	return len(ir.Free(product)) > 0 && product.Same(ir.Product(factors...))
}

// split replaces one axis of a kernel by several.
func (r reshaper) split(stm *ir.Stm, dim int, sizes []ir.Atom) *ir.Stm {
	b, kernel := r.b, *stm.Exp.(*ir.SegMap)
	b.Pos = stm.Pos
	flat, axes := kernel.Space[dim].Index, list.Map(sizes, b.Axis)
	// A position is the row-major number of a point in the first few axes, as flat is in all.
	indices, lastAxisOf := ir.Indices(axes), map[ir.Name]int{flat.Name: len(axes) - 1}
	kernel.Body = b.Body(func() []ir.Atom {
		b.Define([]ir.Param{flat}, b.Ravel(indices, sizes))
		return b.Splice(b.Rewrite(kernel.Body, func(stm *ir.Stm) (replaced bool) {
			e := r.defs.Apply(stm.Results[0].Atom(), prim.Div, prim.Quot, prim.Mod, prim.Rem)
			if e == nil {
				return false
			}
			d := lastAxisOf[e.Args[0].Name]
			if d == 0 || !r.isWidth(e.Args[1], sizes[d]) {
				return false
			}
			value := indices[d]
			if e.Op == prim.Div || e.Op == prim.Quot {
				value, lastAxisOf[stm.Results[0].Name] = b.Ravel(indices[:d], sizes[:d]), d-1
			}
			b.Emit(stm.With(&ir.Identity{Value: value}))
			return true
		}))
	})
	kernel.Space = slices.Concat(kernel.Space[:dim], axes, kernel.Space[dim+1:])
	results := slices.Clone(stm.Results)
	for i, p := range results {
		results[i].Type.Shape = slices.Concat(p.Type.Shape[:dim], sizes, p.Type.Shape[dim+1:])
	}
	return stm.Binding(results, &kernel)
}

// isWidth allows for a divisor that is guarded against zero, since no axis is empty where the body runs.
func (r reshaper) isWidth(divisor, size ir.Atom) bool {
	e := r.defs.Apply(divisor, prim.Max)
	return divisor == size || e != nil && slices.Contains(e.Args, size) && slices.Contains(e.Args, ir.Int(1))
}
