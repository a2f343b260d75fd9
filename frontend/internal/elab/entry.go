package elab

import (
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// entry makes the function that exposes an entry point.
func (p *program) entry(entry typed.Entry, name string) {
	def := entry.Def
	f := p.newFunction()
	f.at = def.Span
	fun := &ir.Fun{Name: name, Pos: position(def.Span, nil)}
	signature := &imp.Signature{Name: entry.Name, Doc: entry.Doc}
	for _, attr := range def.Attrs {
		signature.Attrs = append(signature.Attrs, attrText(attr))
	}
	describe := describer{p, map[sizeIdentity]int{}}
	env := &frame{}

	// The parameters that the definition spells out, and then those of its result.
	var args []value
	var shapes []*shape
	output := def.Result.Type
	for i, port := range entry.Inputs {
		var t typed.Type
		var name *typed.Binding
		if i < len(def.Params) {
			t = def.Params[i].Info().Type
		} else {
			arrow := output.(*typed.Func)
			t, name, output = arrow.Param, arrow.Name, arrow.Result.Type
		}
		s := f.resolve(t, env)
		var list []ir.Atom
		for _, l := range s.leaves() {
			list = append(list, f.addParam(fun, l.elem, len(l.dims)))
		}
		arg := s.from(list)
		f.star(fun.Params, t, arg, env)
		if i < len(def.Params) {
			f.bindNames(def.Params[i], arg, env)
		} else if name != nil {
			env.bind(name, arg)
		}
		args, shapes = append(args, arg), append(shapes, s)
		signature.Params = append(signature.Params, describe.port(port, t, s))
	}
	f.unnamed(fun.Params)
	for i, port := range entry.Inputs {
		f.hint(args[i], port.Name)
	}

	result := f.resolve(output, env)
	describe.results(signature, entry.Output, output, result)
	f.finish(fun, f.body(func() []ir.Atom {
		certs := f.checkInputs(args, shapes, env)
		var callee value
		if isConstant(def) {
			callee = p.constant(def).value
		} else {
			callee = &closure{code: p.defCode(def)}
		}
		v := f.apply(callee, args...)
		if len(signature.Results) == 0 {
			return nil
		}
		return f.returnFromEntry(fun, v, output, env, certs)
	}))
	p.out.Entries = append(p.out.Entries, &ir.Entry{Fun: fun.Name, Signature: signature})
}

// checkInputs checks the sizes of an entry point's arguments, and replaces them
// by ones whose types agree.
func (f *function) checkInputs(args []value, shapes []*shape, env *frame) []ir.Name {
	lists := make([][]ir.Atom, len(args))
	each := func(visit func(a *ir.Atom, dims []*size)) {
		for i, s := range shapes {
			for j, l := range s.leaves() {
				visit(&lists[i][j], l.dims)
			}
		}
	}
	for i, arg := range args {
		lists[i] = atoms(arg)
	}
	each(func(a *ir.Atom, dims []*size) {
		for d, dim := range dims {
			if name := dim.variable(); name != nil && name.Kind != typed.Global && f.local(name, env) == nil {
				env.bind(name, leaf(f.dims(*a)[d]))
				if !name.Invented {
					f.hint(leaf(f.dims(*a)[d]), name.Name)
				}
			}
		}
	})
	wanted := map[*size]ir.Atom{}
	same := ir.Bool(true)
	each(func(a *ir.Atom, dims []*size) {
		for d, dim := range dims {
			have := f.dims(*a)[d]
			if _, seen := wanted[dim]; !seen {
				wanted[dim] = have
				if size, ok := f.force(dim); ok {
					wanted[dim] = size
				}
			}
			same = f.and(same, f.op(prim.Eq, have, wanted[dim]))
		}
	})
	certs := f.check(same, "entry point arguments have invalid sizes.")
	each(func(a *ir.Atom, dims []*size) {
		sizes := make([]ir.Atom, len(dims))
		for d, dim := range dims {
			sizes[d] = wanted[dim]
			f.prove(sizes[d], certs)
		}
		*a = f.conform(*a, sizes, certs...)
	})
	for i := range args {
		args[i] = withAtoms(args[i], lists[i])
	}
	return certs
}

// returnFromEntry declares the results of fun, each array after its sizes. The
// first depends on certs, so that bad input fails even if it is never read.
func (f *function) returnFromEntry(fun *ir.Fun, v value, t typed.Type, env *frame, certs []ir.Name) (list []ir.Atom) {
	var leaves []ir.Atom
	for _, a := range atoms(v) {
		declared := ir.Scalar(f.elem(a))
		var sizes []ir.Atom
		for _, dim := range f.dims(a) {
			size := f.sizeParam()
			fun.Results, declared.Shape = append(fun.Results, size), append(declared.Shape, size.Atom())
			sizes = append(sizes, dim)
		}
		result := f.b.Param("", declared)
		fun.Results, leaves = append(fun.Results, result), append(leaves, result.Atom())
		list = append(append(list, sizes...), f.certify(a, certs))
		certs = nil
	}
	f.star(fun.Results, t, withAtoms(v, leaves), env)
	return list
}
