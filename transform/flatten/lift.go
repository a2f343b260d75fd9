package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// lifted is the version of a function that takes a number of points, the arguments that
// they share, and a bundle of the others. It returns the scalars on which all points
// agree, and a bundle of the other results.
type lifted struct {
	regularity.Instance
	fun *ir.Fun
	// agrees marks those scalars. A recursive function has none.
	agrees []bool
}

// fewVersions is how many lifted versions of a function take their arguments just as some
// call has them. Each later one shares no argument that an earlier one does not.
const fewVersions = 2

// lift returns a version of a function that suits a call in which these arguments vary.
func (p *program) lift(fun *ir.Fun, varies func(param int) bool) *lifted {
	versions := p.lifted[fun.Name]
	in := regularity.InstanceOf(fun, func(i int) bool { return varies(i) || fun.Params[i].Unique })
	// Any version will do that shares no more than this call can.
	for _, l := range versions {
		if l.Covers(in) {
			return l
		}
	}
	if exact := in; len(versions) >= fewVersions {
		in = regularity.InstanceOf(fun, func(i int) bool {
			return exact.Varies(i) || slices.ContainsFunc(versions, func(l *lifted) bool { return l.Varies(i) })
		})
	}
	l := &lifted{Instance: in, fun: &ir.Fun{Name: transform.UnusedName(fun.Name+"_lifted", p.funs), Pos: fun.Pos}, agrees: make([]bool, len(fun.Results))}
	p.lifted[fun.Name] = append(versions, l)
	p.add(l.fun)
	p.flattenerFor(fun).writeLifted(l)
	return l
}

func (p *program) add(fun *ir.Fun) { p.funs[fun.Name], p.added = fun, append(p.added, fun) }

// writeLifted fills in the signature and body of a lifted function.
func (f *flattener) writeLifted(l *lifted) {
	b, fun, recursive := f.b, f.fun, f.callees.IsRecursive(f.fun.Name)
	f.name, f.lifting, f.sharesRoutines = l.fun.Name, l.Instance, !recursive || f.isBulky(fun.Body)
	points := b.Param("points", i64)
	uniform, varying := regularity.Split(l.Instance, fun.Params)
	packed := f.signature(points.Atom(), varying, false)
	l.fun.Params = slices.Concat([]ir.Param{points}, uniform, packed)
	l.fun.Results = f.signature(points.Atom(), fun.Results, true)
	var agreed, differing []ir.Param
	l.fun.Body = b.Body(func() []ir.Atom {
		s := f.spaceOf(b.Axis(points.Atom()))
		locals := slices.Clone(varying)
		for i := range locals {
			locals[i].Unique = false
		}
		b.Declare(locals...)
		f.unpack(s, locals, ir.Atoms(packed), like(varying, locals))
		f.distribute(s, fun.Body)
		for i, value := range fun.Body.Results {
			l.agrees[i] = !recursive && !fun.Results[i].Type.IsArray() && !f.Varies(value.Name)
		}
		agreed, differing = split(fun.Results, l.agrees)
		scalars, values := split(fun.Body.Results, l.agrees)
		return slices.Concat(scalars, f.pack(s, differing, values, bySignature))
	})
	if !recursive { // whose callers check for points
		work := l.fun.Body
		l.fun.Results = slices.Concat(f.fresh(agreed), f.signature(points.Atom(), differing, true))
		l.fun.Body = b.Body(func() []ir.Atom {
			nothing := b.Body(func() (values []ir.Atom) {
				for _, p := range agreed {
					values = append(values, b.Zeros(p.Type))
				}
				return append(values, f.blank(points.Atom(), differing)...)
			})
			results := slices.Concat(f.fresh(agreed), f.carriers(points.Atom(), differing))
			return b.LetAll(results, &ir.If{Cond: b.Apply(prim.Lt, ir.Int(0), points.Atom()), Then: work, Else: nothing})
		})
	}
	l.fun.Names = b.Names()
}

// signature declares the bundle for some parameters or results of a function. No
// column that is returned shares memory with anything, so none dies with a vector.
func (f *flattener) signature(points ir.Atom, params []ir.Param, columnsAreFresh bool) (all []ir.Param) {
	for i, p := range params {
		own := f.carriers(points, params[i:i+1])
		if own[len(own)-1].Unique = columnsAreFresh; p.Type.IsArray() {
			own[1].Unique = p.Unique
		}
		all = append(all, own...)
	}
	return all
}

// split returns the elements that are marked, and the others.
func split[T any](all []T, marks []bool) (marked, others []T) {
	for i, x := range all {
		if marks[i] {
			marked = append(marked, x)
		} else {
			others = append(others, x)
		}
	}
	return marked, others
}
