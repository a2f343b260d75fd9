package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
)

// A function that divides and conquers calls itself several times in one body:
//
//	sort low ++ middle ++ sort high
//
// Those calls are made as one, on several times as many points. So the calls that
// the host makes are as many as the levels of the recursion, and not as its nodes.
// In a nest the same goes for calls inside statements, such as branches and maps.

// recurses reports whether stm holds a call that leads back to the function at work.
func (f *flattener) recurses(stm *ir.Stm) bool {
	return f.callees.IsRecursive(f.fun.Name) && ir.Any(stm, func(inner *ir.Stm) bool {
		call, ok := inner.Exp.(*ir.Call)
		return ok && f.callees.IsRecursive(call.Fun) && f.graph.Node(call.Fun).Height == f.graph.Node(f.fun.Name).Height
	})
}

// mayBeSibling reports whether it also consumes nothing from outside.
func (f *flattener) mayBeSibling(stm *ir.Stm) bool {
	return f.recurses(stm) && len(alias.Consumed(stm, f.funs)) == 0
}

// divides reports whether stm is such a call, in a function that has parallelism to gain.
func (f *flattener) divides(stm *ir.Stm) bool {
	return ir.Is[*ir.Call](stm) && f.mayBeSibling(stm) && ir.Any(f.fun.Body, func(inner *ir.Stm) bool { return ir.IsSOAC(inner.Exp) })
}

// withSiblingsTogether moves each statement that is a sibling down to the next, if neither needs the other.
func (f *flattener) withSiblingsTogether(body *ir.Body, isSibling func(*ir.Stm) bool) *ir.Body {
	if !slices.ContainsFunc(body.Stms, isSibling) {
		return body
	}
	// The group of calls and all that waits for it are held back until they must run.
	var out, group, waiting []*ir.Stm
	held := uses.Definitions{}
	release := func() {
		for i, call := range group {
			if f.siblings[call] = nil; i == 0 {
				f.siblings[call] = group
			}
		}
		out, group, waiting = slices.Concat(out, group, waiting), nil, nil
		clear(held)
	}
	for _, stm := range body.Stms {
		waits := slices.ContainsFunc(ir.Free(stm), func(name ir.Name) bool { return held[name] != nil })
		if waits && isSibling(stm) || len(group) > 0 && f.overwritesAny(stm, slices.Concat(group, waiting)) {
			release()
			waits = false
		}
		switch {
		case waits:
			waiting = append(waiting, stm)
		case !isSibling(stm):
			out = append(out, stm)
			continue
		default:
			group = append(group, stm)
		}
		held.Add(stm)
	}
	release()
	return &ir.Body{Stms: out, Results: body.Results}
}

// overwritesAny reports whether stm may consume an array that the others use or make.
func (f *flattener) overwritesAny(stm *ir.Stm, others []*ir.Stm) bool {
	used := ir.Free(&ir.Body{Stms: others})
	for _, other := range others {
		used = append(used, ir.Names(other.Results)...)
	}
	return slices.ContainsFunc(alias.Consumed(stm, f.funs), func(dest ir.Name) bool {
		return slices.ContainsFunc(used, func(name ir.Name) bool {
			return f.b.Lookup(name).Type.IsArray() && f.classes().Consumed(name) &&
				(int(max(name, dest)) > f.fun.Names || f.classes().Class(name) == f.classes().Class(dest))
		})
	})
}

// group returns a statement and its later siblings. That is nothing for one that has
// an earlier sibling.
func (f *flattener) group(stm *ir.Stm) []*ir.Stm {
	if group, ok := f.siblings[stm]; ok {
		return group
	}
	return []*ir.Stm{stm}
}

// outermostCalls makes sibling calls that are in no nest, as those of one point.
func (f *flattener) outermostCalls(stms []*ir.Stm) {
	f.changed = true
	s := f.spaceOf(f.b.Axis(ir.Int(1)))
	var requests []*request
	for _, stm := range stms {
		f.at(stm, func() { requests = append(requests, f.requestFor(s, stm)) })
	}
	f.serve(requests...)
	defer f.b.Under(stms[0].Pos, f.b.Certs)()
	for _, r := range requests {
		results := r.stm.Results
		r.results.each(results, func(k int, data, column ir.Atom) {
			value := f.b.At(column, ir.Int(0))
			if data.IsVar() {
				if value = f.rowMajor(data, value, results[k].Type); f.classes().Exclusive(results[k].Name) {
					value = f.b.Copy(value) // the siblings share the vector
				}
			}
			f.b.Bind(results[k:k+1], &ir.Identity{Value: value})
		})
	}
}
