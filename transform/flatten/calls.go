package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/internal/sequential"
	"github.com/futhgo/futhgo/transform/internal/storage"
)

// instance is a function, and which of its arguments differ between points.
type instance struct {
	fun string
	// varying has a byte for each parameter, which is 1 if it varies.
	varying string
}

func (in instance) varies(param int) bool { return in.varying[param] == 1 }

func instanceOf(fun *ir.Fun, varies func(param int) bool) instance {
	varying, names := make([]byte, len(fun.Params)), map[ir.Name]bool{}
	for i, p := range fun.Params {
		if varies(i) || slices.ContainsFunc(p.Type.Shape, func(size ir.Atom) bool { return names[size.Name] }) {
			varying[i], names[p.Name] = 1, true
		}
	}
	return instance{fun.Name, string(varying)}
}

func (p *program) isRecursive(fun string) bool { return p.graph.Node(fun).Recursive }

// fewCalls is the number of points below which the host recurses on scalars
// faster than a level of kernels starts.
const fewCalls = 512

// call inlines a function or, if it is recursive, calls its lifted version once
// for all points. So a recursion under a map proceeds level by level.
func (f *flattener) call(s *space, stm *ir.Stm, e *ir.Call) {
	b, fun := f.b, f.funs[e.Fun]
	if !f.isRecursive(e.Fun) {
		f.instead(s, stm, func() { inline.Call(b, stm, fun) })
		return
	}
	// Within a lifted function no fewer arguments vary, which bounds its versions.
	in := instanceOf(fun, func(i int) bool {
		return f.varies(e.Args[i].Name) || fun.Params[i].Unique || f.lifting.fun == e.Fun && f.lifting.varies(i)
	})
	lifted := f.lift(in)
	together := func() []ir.Atom {
		var values []ir.Atom
		args := []ir.Atom{s.size}
		for i, arg := range e.Args {
			if in.varies(i) {
				values = append(values, arg)
			} else {
				args = append(args, arg)
			}
		}
		_, params := in.split(fun)
		args = append(args, f.pack(s.again(), params, values, bySignature)...)
		results := f.carriers(s.size, fun.Results)
		b.Bind(results, &ir.Call{Fun: lifted.Name, Args: args})
		return ir.Atoms(results)
	}
	few, apart := b.Apply(prim.Eq, s.size, ir.Int(0)), func() []ir.Atom { return f.blank(s.size, fun.Results) }
	text := "recurses level by level, for all points at once"
	if f.isOnScalars(fun) {
		few = b.Apply(prim.Or, few, f.threshold("few", b.Apply(prim.Select, b.Apply(prim.Lt, s.size, ir.Int(fewCalls)), ir.Int(largest/2), ir.Int(0))))
		apart = func() []ir.Atom { return f.oneByOne(s, stm) }
		text += ", or in a host loop while there are few"
	}
	f.note(stm, text)
	packed := f.hostBranch(s, fun.Results, few, apart, together)
	f.unpack(s, stm.Results, packed, like(fun.Results, stm.Results))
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

// split returns the parameters that all points share, and the others.
func (in instance) split(fun *ir.Fun) (uniform, varying []ir.Param) {
	for i, p := range fun.Params {
		if in.varies(i) {
			varying = append(varying, p)
		} else {
			uniform = append(uniform, p)
		}
	}
	return uniform, varying
}

// isOnScalars reports whether a recursive function never touches an array.
func (p *program) isOnScalars(fun *ir.Fun) bool {
	return !slices.ContainsFunc(fun.Params, isArray) && !storage.Any(fun.Body, func(stm *ir.Stm) bool {
		switch e := stm.Exp.(type) {
		case *ir.Index:
			return true
		case *ir.Call:
			return e.Fun != fun.Name && !p.isPlain(stm)
		default:
			return storage.IsSOAC(e) || slices.ContainsFunc(stm.Results, isArray)
		}
	})
}

// oneByOne makes a call on scalars in a loop of the host.
func (f *flattener) oneByOne(s *space, stm *ir.Stm) bundle {
	b, call := f.b, stm.Exp.(*ir.Call)
	args := f.columns(s.again(), func() []ir.Atom { return call.Args })
	axis := b.Axis(s.size)
	return sequential.Loop(b, axis, f.blank(s.size, stm.Results), func(columns []ir.Atom) (next []ir.Atom) {
		results := f.fresh(stm.Results)
		b.Bind(results, &ir.Call{Fun: call.Fun, Args: sequential.RowsAt(b, args, axis.Index.Atom())})
		for i, column := range columns {
			next = append(next, sequential.Update(b, column, []ir.DimIndex{ir.At(axis.Index.Atom())}, results[i].Atom()))
		}
		return next
	})
}

// lift returns the version of a function that takes a number of points, the
// arguments that they share, and a bundle of the others, and returns a bundle.
func (p *program) lift(in instance) *ir.Fun {
	if lifted := p.lifted[in]; lifted != nil {
		return lifted
	}
	fun := p.funs[in.fun]
	f := p.flattenerFor(fun)
	f.lifting = in
	points := f.b.Param("points", i64)
	uniform, varying := in.split(fun)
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
