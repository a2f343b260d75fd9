package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/inline"
)

// call makes a call for all points of s.
func (f *flattener) call(s *space, stm *ir.Stm) {
	fun := f.funs[stm.Exp.(*ir.Call).Fun]
	switch {
	case f.callees.IsRecursive(fun.Name) && f.lifting.Fun != fun.Name && f.stackedOf(fun) != nil:
		f.callStacked(s, stm, fun)
	case f.callees.IsRecursive(fun.Name):
		r := f.requestFor(s, stm)
		if f.serve(r); r.merged {
			f.unpack(s, stm.Results, r.results, always(shared))
		} else {
			f.unpack(s, stm.Results, r.results, like(fun.Results, stm.Results))
		}
	case f.inlines(stm, fun):
		f.instead(s, stm, func() { inline.Call(f.b, stm, fun) })
	default:
		f.callLifted(s, stm, fun)
	}
}

// inlines reports whether a function is better inlined than lifted. One with several calls
// is only if it updates an argument and leads on to few calls, or leads on to none and is small
// or to stay sequential.
func (f *flattener) inlines(call *ir.Stm, fun *ir.Fun) bool {
	if f.nestedSites[fun.Name] < 2 {
		return true
	}
	further := f.callsUnder(fun, maxCallsInlined)
	gains := cost.SizeOf(fun.Body).Constructs < 2 || f.inSequence || call.HasAttr("sequential")
	updates := len(ir.AliasingOf(call.Exp, f.funs).Consumed) > 0
	return !f.isLarge[fun.Name] && (updates && further <= maxCallsInlined || gains && further == 0)
}

// maxCallsInlined bounds the calls that inlining a function leads on to, which may double at each level.
const maxCallsInlined = 8

// callsUnder counts the calls that inlining a function leads on to, but stops once they are over a limit.
func (f *flattener) callsUnder(fun *ir.Fun, limit int) (count int) {
	ir.EachCall(fun.Body, func(stm *ir.Stm, call *ir.Call) {
		if count <= limit && !f.callees.IsPlain(stm) && !f.callees.IsRecursive(call.Fun) {
			count += 1 + f.callsUnder(f.funs[call.Fun], limit-count-1)
		}
	})
	return count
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

// A request is a recursive call that the points of a space make.
type request struct {
	*ir.Call
	s     *space
	stm   *ir.Stm
	certs []ir.Name
	// results are set once the call is made, and merged if others share their vectors.
	results bundle
	merged  bool
}

func (f *flattener) requestFor(s *space, stm *ir.Stm) *request {
	return &request{Call: stm.Exp.(*ir.Call), s: s, stm: stm, certs: f.b.Certs}
}

// recurse makes calls of one recursive function as one call of its lifted version.
func (f *flattener) recurse(requests []*request) {
	b, first := f.b, requests[0]
	fun := f.funs[first.Fun]
	if f.lifting.Fun != fun.Name {
		text := "recurses level by level, for all points at once, and so holds the arrays of a whole level"
		if len(ir.AliasingOf(first.Call, f.funs).Consumed) > 0 {
			text += "; each call may copy the arrays that it consumes"
		}
		f.note(first.stm, text)
	}
	// Within a lifted function no fewer arguments vary, which bounds its versions.
	callee := f.lift(fun, func(i int) bool {
		return f.Varies(first.Args[i].Name) || f.lifting.Fun == fun.Name && f.lifting.Varies(i) ||
			slices.ContainsFunc(requests, func(r *request) bool { return r.Args[i] != first.Args[i] })
	})
	var certs []ir.Name
	starts := []ir.Atom{ir.Int(0)}
	for i, r := range requests {
		certs, starts = append(certs, r.certs...), append(starts, b.Poly(ir.PolyOf(starts[i]).Add(ir.PolyOf(r.s.size))))
	}
	defer b.Under(first.stm.Pos, list.SortedSet(certs))()
	points := starts[len(requests)]
	together := func() []ir.Atom {
		uniform, _ := regularity.Split(callee.Instance, first.Args)
		_, params := regularity.Split(callee.Instance, fun.Params)
		var packed bundle
		for i, r := range requests {
			_, values := regularity.Split(callee.Instance, r.Args)
			if more := f.passed(r.s.again(), params, values, f.holdAmong(requests, fun)); i == 0 {
				packed = more
			} else {
				packed = f.join(starts[i+1], params, packed, more)
			}
		}
		results := f.carriers(points, fun.Results)
		return b.LetAll(results, &ir.Call{Fun: callee.fun.Name, Args: slices.Concat([]ir.Atom{points}, uniform, packed)})
	}
	packed := f.hostBranch(points, fun.Results, b.Apply(prim.Eq, points, ir.Int(0)), func() []ir.Atom { return f.blank(points, fun.Results) }, together)
	for i, r := range requests {
		r.results, r.merged = f.part(fun.Results, packed, starts[i], r.s.size), len(requests) > 1
	}
}

// holdAmong says how calls that are made as one pass their arguments. Arrays that
// are not in one vector already are joined, so little else must come with them.
func (f *flattener) holdAmong(requests []*request, fun *ir.Fun) func(ir.Param) hold {
	return func(p ir.Param) hold {
		i := slices.Index(ir.Names(fun.Params), p.Name)
		vector := func(r *request) ir.Atom {
			at, _ := f.placeOf(r.Args[i].Name)
			return at.data
		}
		if !p.Unique && slices.ContainsFunc(requests[1:], func(r *request) bool { return !vector(r).IsVar() || vector(r) != vector(requests[0]) }) {
			return lean
		}
		if p.Unique && len(requests) > 1 {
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
