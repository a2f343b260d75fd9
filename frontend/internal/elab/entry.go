package elab

import (
	"cmp"
	"slices"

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
	signature := &imp.Signature{Name: entry.Name, Doc: entry.Doc, Heading: entry.Heading}
	for _, attr := range def.Attrs {
		signature.Attrs = append(signature.Attrs, attrText(attr))
	}
	describe := describer{p, map[sizeIdentity]int{}}
	env := &frame{}

	// The parameters that the definition spells out, and then those of its result.
	var args []value
	var shapes []*shape
	names := make([]*typed.Binding, len(entry.Inputs))
	output := def.Result.Type
	for i, port := range entry.Inputs {
		var t typed.Type
		if i < len(def.Params) {
			t = def.Params[i].Info().Type
		} else {
			arrow := output.(*typed.Func)
			t, names[i], output = arrow.Param, arrow.Name, arrow.Result.Type
		}
		s := f.resolve(t, env)
		var list []ir.Atom
		for _, l := range s.leaves() {
			list = append(list, f.addParam(fun, l.elem, len(withoutPresence(l, l.dims))))
		}
		arg := s.from(list)
		f.star(fun.Params, t, arg, env)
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
		for i := range args {
			if args[i] = f.withPresence(args[i], shapes[i]); i < len(def.Params) {
				f.bindNames(def.Params[i], args[i], env)
			} else if names[i] != nil {
				env.bind(names[i], args[i])
			}
		}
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
		return f.returnFromEntry(fun, f.withoutPresence(v, result), output, env, certs)
	}))
	p.out.Entries = append(p.out.Entries, &ir.Entry{Fun: fun.Name, Signature: signature})
}

// withPresence turns an argument, whose sums are padded and have no presence, into a value of the shape s.
func (f *function) withPresence(arg value, s *shape) value {
	list := atoms(arg)
	for i, l := range s.leaves() {
		dims := slices.Clone(f.dims(list[i]))
		for d, dim := range l.dims {
			if dim.presence {
				dims = slices.Insert(dims, d, ir.Int(1))
			}
		}
		list[i] = f.conform(list[i], dims)
	}
	return withAtoms(arg, list)
}

// withoutPresence is the inverse of withPresence, for a result.
func (f *function) withoutPresence(result value, s *shape) value {
	list := atoms(f.padded(result, s))
	for i, l := range s.leaves() {
		list[i] = f.conform(list[i], withoutPresence(l, f.dims(list[i])))
	}
	return withAtoms(result, list)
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
			if _, seen := wanted[dim]; !seen && !dim.presence {
				wanted[dim] = have
				if size, ok := f.force(dim); ok {
					wanted[dim] = size
				}
			}
			same = f.and(same, f.op(prim.Eq, have, cmp.Or(wanted[dim], have)))
		}
	})
	certs := f.check(same, "entry point arguments have invalid sizes.")
	each(func(a *ir.Atom, dims []*size) {
		sizes := make([]ir.Atom, len(dims))
		for d, dim := range dims {
			sizes[d] = cmp.Or(wanted[dim], f.dims(*a)[d])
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
