package elab

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// A value and its derivative must have one shape, so the sums in both are padded.
func differentiationBuiltin(name string) (int, builtinFunc) {
	switch name {
	case "jvp2":
		return 3, (*function).forwardMode
	case "vjp2":
		return 3, (*function).reverseMode
	case "with_vjp":
		return 3, (*function).customAdjoint
	}
	return 0, nil
}

// paramsLike makes a binder of the type of each atom.
func (f *function) paramsLike(list []ir.Atom) []ir.Param {
	params := make([]ir.Param, len(list))
	for i, a := range list {
		params[i] = f.b.Param("", f.b.TypeOf(a))
	}
	f.unnamed(params)
	return params
}

// inPlace is a function that has been applied to parameters of its own.
type inPlace struct {
	params []ir.Param
	body   *ir.Body
	// results are the sizes that the body decides, and then the leaves of value.
	results []ir.Param
	sizes   int
	value   value
}

func (a *inPlace) valueOf(results []ir.Atom) value { return withAtoms(a.value, results[a.sizes:]) }

func (f *function) applyInPlace(result *shape, fun, x value) *inPlace {
	outside := f.mark()
	a := &inPlace{params: f.paramsLike(atoms(x))}
	body := f.block(func() value { return f.applyPadded(result, fun, withAtoms(x, ir.Atoms(a.params))) })
	a.value = body.result
	var decided []ir.Atom
	var leaves []ir.Param
	for _, l := range atoms(a.value) {
		dims := slices.Clone(f.dims(l))
		for d, dim := range dims {
			if dim.Name <= outside {
				continue
			}
			if !slices.Contains(decided, dim) {
				decided, a.results = append(decided, dim), append(a.results, f.sizeParam())
			}
			dims[d] = a.results[slices.Index(decided, dim)].Atom()
		}
		leaves = append(leaves, f.b.Param("", ir.Type{Elem: f.elem(l), Shape: dims}))
	}
	a.sizes, a.results = len(decided), append(a.results, leaves...)
	a.body = f.close(body, func() []ir.Atom { return append(decided, atoms(a.value)...) })
	return a
}

func (f *function) forwardMode(c *closure) value {
	x, tangent := f.padded(c.args[1], c.types[0]), f.padded(c.args[2], c.types[0])
	a := f.applyInPlace(c.types[1], c.args[0], x)
	e := &ir.Derivative{Args: atoms(x), Seeds: f.conformAll(atoms(tangent), a.params), Params: a.params, Body: a.body}
	all := f.emit(slices.Concat(a.results, f.paramsLike(ir.Atoms(a.results))), e)
	return tuple{a.valueOf(all), a.valueOf(all[len(a.results):])}
}

func (f *function) reverseMode(c *closure) value {
	fun, x, cotangent := c.args[0], f.padded(c.args[1], c.types[0]), f.padded(c.args[2], c.types[1])
	e := &ir.Derivative{Reverse: true, Args: atoms(x), Seeds: atoms(cotangent)}
	e.Params = f.paramsLike(e.Args)
	values := f.paramsLike(e.Seeds)
	e.Body = f.body(func() []ir.Atom {
		return f.conformAll(atoms(f.applyPadded(c.types[1], fun, withAtoms(x, ir.Atoms(e.Params)))), values)
	})
	all := f.emit(slices.Concat(values, f.paramsLike(e.Args)), e)
	return tuple{withAtoms(cotangent, all), withAtoms(x, all[len(values):])}
}

func (f *function) customAdjoint(c *closure) value {
	adjoint, x := c.args[1], f.padded(c.args[2], c.types[0])
	a := f.applyInPlace(c.types[1], c.args[0], x)
	e := &ir.CustomAdjoint{Args: atoms(x), Params: a.params, Body: a.body, Values: f.instantiate(a.results, nil)}
	e.Cotangents = f.paramsLike(ir.Atoms(e.Values))
	e.Adjoint = f.body(func() []ir.Atom {
		return f.conformAll(atoms(f.applyPadded(c.types[0], adjoint, a.valueOf(ir.Atoms(e.Values)), a.valueOf(ir.Atoms(e.Cotangents)))), e.Params)
	})
	return a.valueOf(f.emit(a.results, e))
}
