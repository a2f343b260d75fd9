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

// call inlines a function that no other nest calls, and else calls its lifted version.
func (f *flattener) call(s *space, stms []*ir.Stm) {
	stm, fun := stms[0], f.funs[stms[0].Exp.(*ir.Call).Fun]
	if !f.callees.IsRecursive(fun.Name) {
		if steered := f.inSequence || stm.HasAttr("sequential"); f.nestedSites[fun.Name] < 2 || steered && !f.isLarge[fun.Name] {
			f.instead(s, stm, func() { inline.Call(f.b, stm, fun) })
		} else {
			f.callLifted(s, stm, fun)
		}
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

// callLifted makes a call that is not recursive, for all points of s.
func (f *flattener) callLifted(s *space, stm *ir.Stm, fun *ir.Fun) {
	f.ctx.Note(transform.Note{Pos: stm.Pos, Topic: transform.Calls, Subject: fun.Label(), Text: "stays a function, which the host calls for all points at once"})
	args := stm.Exp.(*ir.Call).Args
	callee := f.lift(fun, func(i int) bool { return f.Varies(args[i].Name) })
	uniform, values := regularity.Split(callee.Instance, args)
	_, params := regularity.Split(callee.Instance, fun.Params)
	packed := f.passed(s, params, values, bySignature)
	agreed, differing := split(stm.Results, callee.agrees)
	_, signature := split(fun.Results, callee.agrees)
	results := f.carriers(s.size, differing)
	f.b.Bind(slices.Concat(agreed, results), &ir.Call{Fun: callee.fun.Name, Args: slices.Concat([]ir.Atom{s.size}, uniform, packed)})
	f.unpack(s, differing, ir.Atoms(results), like(signature, differing))
}

// recurse makes calls of one recursive function, for all points of s, as one call of
// its lifted version. It returns the results of each.
func (f *flattener) recurse(s *space, stms []*ir.Stm) (results []bundle) {
	b, first := f.b, stms[0].Exp.(*ir.Call)
	fun := f.funs[first.Fun]
	// Within a lifted function no fewer arguments vary, which bounds its versions.
	callee := f.lift(fun, func(i int) bool {
		return f.Varies(first.Args[i].Name) || f.lifting.Fun == fun.Name && f.lifting.Varies(i) ||
			slices.ContainsFunc(stms, func(stm *ir.Stm) bool { return stm.Exp.(*ir.Call).Args[i] != first.Args[i] })
	})
	in := callee.Instance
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
		return b.LetAll(results, &ir.Call{Fun: callee.fun.Name, Args: slices.Concat([]ir.Atom{points}, uniform, packed)})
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
