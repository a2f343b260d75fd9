package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/inline"
)

// fewCalls is the number of points below which the host recurses on scalars
// faster than a level of kernels starts.
const fewCalls = 512

// call inlines a function, unless it is recursive.
func (f *flattener) call(s *space, stms []*ir.Stm) {
	stm, fun := stms[0], f.funs[stms[0].Exp.(*ir.Call).Fun]
	if !f.callees.IsRecursive(fun.Name) {
		f.instead(s, stm, func() { inline.Call(f.b, stm, fun) })
		return
	}
	for i, packed := range f.recurse(s, stms) {
		holdFor := like(fun.Results, stms[i].Results)
		if len(stms) > 1 {
			holdFor = always(shared)
		}
		f.unpack(s, stms[i].Results, packed, holdFor)
	}
}

// recurse makes calls of one recursive function, for all points of s, as one call of
// its lifted version. It returns the results of each.
func (f *flattener) recurse(s *space, stms []*ir.Stm) (results []bundle) {
	b, first := f.b, stms[0].Exp.(*ir.Call)
	fun := f.funs[first.Fun]
	// Within a lifted function no fewer arguments vary, which bounds its versions.
	in := regularity.InstanceOf(fun, func(i int) bool {
		return f.Varies(first.Args[i].Name) || fun.Params[i].Unique || f.lifting.Fun == fun.Name && f.lifting.Varies(i) ||
			slices.ContainsFunc(stms, func(stm *ir.Stm) bool { return stm.Exp.(*ir.Call).Args[i] != first.Args[i] })
	})
	times := func(n int) ir.Atom { return b.Poly(ir.Product(s.size, ir.Int(int64(n)))) }
	points := times(len(stms))
	together := func() []ir.Atom {
		uniform, _ := regularity.Split(in, first.Args)
		_, params := regularity.Split(in, fun.Params)
		var packed bundle
		for i, stm := range stms {
			_, values := regularity.Split(in, stm.Exp.(*ir.Call).Args)
			switch more := f.pack(s.again(), params, values, f.holdAmong(stms, fun)); i {
			case 0:
				packed = more
			case len(stms) - 1:
				packed = f.join(points, params, packed, more)
			default:
				packed = f.join(times(i+1), params, packed, more)
			}
		}
		results := f.carriers(points, fun.Results)
		return b.LetAll(results, &ir.Call{Fun: f.lift(in).Name, Args: slices.Concat([]ir.Atom{points}, uniform, packed)})
	}
	few, apart := b.Apply(prim.Eq, points, ir.Int(0)), func() []ir.Atom { return f.blank(points, fun.Results) }
	text := "recurses level by level, for all points at once"
	if f.isOnScalars(fun) {
		few = b.Apply(prim.Or, few, f.threshold("few", b.Apply(prim.Select, b.Apply(prim.Lt, points, ir.Int(fewCalls)), ir.Int(plenty), ir.Int(0))))
		apart = func() []ir.Atom { return f.oneByOne(s, stms[0]) }
		text += ", or in a host loop while there are few"
	}
	if f.lifting.Fun != fun.Name {
		f.note(stms[0], text)
	}
	packed := f.hostBranch(points, fun.Results, few, apart, together)
	for i := range stms {
		results = append(results, f.part(fun.Results, packed, times(i), s.size))
	}
	return results
}

// holdAmong says how calls that are made as one pass their arguments. Arrays that
// are not in one vector already are joined, so nothing else must come with them.
func (f *flattener) holdAmong(stms []*ir.Stm, fun *ir.Fun) func(ir.Param) hold {
	return func(p ir.Param) hold {
		i := slices.Index(ir.Names(fun.Params), p.Name)
		vector := func(stm *ir.Stm) ir.Atom {
			at, _ := f.placeOf(stm.Exp.(*ir.Call).Args[i].Name)
			return at.data
		}
		if slices.ContainsFunc(stms[1:], func(stm *ir.Stm) bool { return vector(stm) != vector(stms[0]) }) {
			return compact
		}
		return bySignature(p)
	}
}

// like holds each of the locals as the signature does its counterpart.
func like(signature, locals []ir.Param) func(ir.Param) hold {
	return func(p ir.Param) hold { return bySignature(signature[slices.Index(ir.Names(locals), p.Name)]) }
}

func bySignature(p ir.Param) hold {
	if p.Unique {
		return owned
	}
	return shared
}

// isOnScalars reports whether a recursive function never touches an array.
func (p *program) isOnScalars(fun *ir.Fun) bool {
	return !ir.HasArray(fun.Params) && !ir.Any(fun.Body, func(stm *ir.Stm) bool {
		if call, ok := stm.Exp.(*ir.Call); ok {
			return call.Fun != fun.Name && !p.callees.IsPlain(stm)
		}
		return effects.Of(stm).Has(effects.Reads | effects.Spawns | effects.Arrays)
	})
}

// oneByOne makes a call on scalars in a loop of the host.
func (f *flattener) oneByOne(s *space, stm *ir.Stm) bundle {
	b, call := f.b, stm.Exp.(*ir.Call)
	args := f.columns(s.again(), func() []ir.Atom { return call.Args })
	axis := b.Axis(s.size)
	return b.Loop(axis, f.blank(s.size, stm.Results), func(columns []ir.Atom) (next []ir.Atom) {
		results := b.LetAll(f.fresh(stm.Results), &ir.Call{Fun: call.Fun, Args: b.RowsAt(args, axis.Index.Atom())})
		for i, column := range columns {
			next = append(next, b.Update(column, []ir.DimIndex{ir.At(axis.Index.Atom())}, results[i]))
		}
		return next
	})
}

// lift returns the version of a function that takes a number of points, the
// arguments that they share, and a bundle of the others, and returns a bundle.
func (p *program) lift(in regularity.Instance) *ir.Fun {
	if lifted := p.lifted[in]; lifted != nil {
		return lifted
	}
	fun := p.funs[in.Fun]
	f := p.flattenerFor(fun)
	f.lifting = in
	points := f.b.Param("points", i64)
	uniform, varying := regularity.Split(in, fun.Params)
	// No column shares memory with anything, so none dies with a vector.
	carriers := func(params []ir.Param, columnsAreFresh bool) (all []ir.Param) {
		for i, p := range params {
			own := f.carriers(points.Atom(), params[i:i+1])
			if own[len(own)-1].Unique = columnsAreFresh; p.Type.IsArray() {
				own[1].Unique = p.Unique
			}
			all = append(all, own...)
		}
		return all
	}
	packed := carriers(varying, false)
	lifted := &ir.Fun{
		Name: transform.UnusedName(fun.Name+"_lifted", p.funs), Pos: fun.Pos,
		Params: slices.Concat([]ir.Param{points}, uniform, packed), Results: carriers(fun.Results, true),
	}
	p.lifted[in], p.funs[lifted.Name], p.added = lifted, lifted, append(p.added, lifted)
	f.name = lifted.Name
	lifted.Body = f.b.Body(func() []ir.Atom {
		s := f.spaceOf(f.b.Axis(points.Atom()))
		locals := slices.Clone(varying)
		for i := range locals {
			locals[i].Unique = false
		}
		f.b.Declare(locals...)
		f.unpack(s, locals, ir.Atoms(packed), like(varying, locals))
		return f.bundled(s, fun.Body, fun.Results, bySignature)
	})
	lifted.Names = f.b.Names()
	return lifted
}
