package inplace

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform"
)

// keeper rewrites the loops of one function.
type keeper struct {
	ctx  *transform.Context
	prog *ir.Program
	funs map[string]*ir.Fun
	b    *ir.Builder
	// underMap is set in the body of a parallel construct.
	underMap bool
}

// loopsIn rewrites outer loops first, so that state which passes through several is copied once.
func (k *keeper) loopsIn(body *ir.Body) *ir.Body {
	var m ir.Mapper
	m.OnParam = func(p ir.Param) ir.Param { return p }
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		if !effects.HasBodies(stm.Exp) {
			return stm
		}
		k.noteMoving(stm)
		defer func(outer bool) { k.underMap = outer }(k.underMap)
		k.underMap = k.underMap || ir.IsSOAC(stm.Exp)
		return m.InStm(stm)
	}
	m.OnBody = func(body *ir.Body) *ir.Body {
		for at := len(body.Stms) - 1; at >= 0; at-- {
			if stms := k.loop(body.Stms[at]); stms != nil {
				body = &ir.Body{Stms: slices.Concat(body.Stms[:at], stms, body.Stms[at+1:]), Results: body.Results}
			}
		}
		return m.InBody(body)
	}
	return m.Body(body)
}

// loop returns the statements that replace a loop, if some of its state can be kept in place.
func (k *keeper) loop(stm *ir.Stm) (stms []*ir.Stm) {
	_, state, body := ir.LoopOf(stm.Exp)
	if !ir.HasArray(state) || !k.underMap && !slices.ContainsFunc(body.Stms, ir.Is[*ir.Manifest]) {
		return nil
	}
	t := k.trailsIn(body)
	from := t.places(state, body)
	var copies []*ir.Stm
	for i, j := range from {
		// A thread passes state by reference, so a short loop is better off without a copy at its start.
		if j < 0 || k.underMap && cost.HasFewTrips(stm.Exp) && !slices.Contains(alias.Consumed(body, k.funs), state[j].Name) {
			continue
		}
		init, _, latest := ir.LoopOf(stm.Exp)
		kept := k.keep(t, latest, i, state[j].Name, i == j)
		if kept == nil || kept == latest {
			continue
		}
		// All that is passed on to that place is now overwritten too.
		init, consumed, owned := slices.Clone(init), alias.Consumed(stm, k.funs), map[int]bool{}
		first := k.b.Collect(func() {
			defer k.b.Under(stm.Pos, stm.Certs)()
			for ; j >= 0 && !owned[j]; j = from[j] {
				if owned[j] = true; !slices.Contains(consumed, init[j].Name) {
					init[j] = k.b.Copy(init[j])
				}
			}
		})
		if loop := stm.With(ir.WithState(stm.Exp, init, state, kept, nil)); k.isValid(first, loop, stm) {
			if len(first) > 0 {
				k.note(stm, state[i], "is copied once before the loop, whose trips then overwrite it")
			}
			stm, copies = loop, append(copies, first...)
			stms = append(slices.Clip(copies), stm)
		}
	}
	return stms
}

// isValid reports whether a loop, after the copy of its first state, keeps the rules of consumption
// and consumes no more than the original.
func (k *keeper) isValid(first []*ir.Stm, loop, original *ir.Stm) bool {
	fun, consumed := &ir.Fun{Body: &ir.Body{Stms: append(slices.Clip(first), loop)}}, alias.Consumed(original, k.funs)
	for _, name := range ir.Free(fun.Body) {
		if p := k.b.Lookup(name); name > 0 {
			p.Unique = slices.Contains(consumed, name)
			fun.Params = append(fun.Params, p)
		}
	}
	return len(check.NewOverlapFinder(k.prog).In(fun)) == 0
}

// trails know the arrays whose place each array of a loop's body has in some trips, or could have.
type trails struct {
	alias.Flow
	defs uses.Definitions
}

func (k *keeper) trailsIn(body *ir.Body) trails {
	return trails{defs: uses.DefinitionsIn(body), Flow: alias.TrailsIn(body, func(stm *ir.Stm, i int) ir.Name {
		if copied(stm) != 0 && slices.Contains(body.Stms, stm) {
			return copied(stm)
		}
		return k.placeTaken(stm, i)
	})}
}

// isLarge reports whether a variable is an array of one size in all trips, which is too large for private memory.
func isLarge(p ir.Param, state []ir.Param) bool {
	return p.IsArray() && !cost.FitsPrivate(p.Type) && !p.Type.HasSizeIn(state)
}

// places returns, for each large array of a loop's state, the variable whose place its next value has
// in some trips: itself, or another with which it changes places. The rest get -1.
func (t trails) places(state []ir.Param, body *ir.Body) []int {
	from := slices.Repeat([]int{-1}, len(state))
	for i, p := range state {
		if !isLarge(p, state) {
			continue
		}
		if behind := t.behind(body.Results[i].Name); behind[p.Name] {
			from[i] = i
		} else {
			from[i] = slices.IndexFunc(state, func(other ir.Param) bool { return behind[other.Name] })
		}
	}
	return from
}

func (k *keeper) placeTaken(stm *ir.Stm, i int) ir.Name { return alias.PlaceTaken(stm, i, k.funs) }

func renames(stm *ir.Stm) bool { return ir.Is[*ir.Identity](stm) || ir.Is[*ir.Reshape](stm) }

// behind returns an array and all those on its trails.
func (t trails) behind(array ir.Name) map[ir.Name]bool { return t.Behind([]ir.Name{array}) }

// keep returns a body that leaves a result in the place of start, or nil if that is no gain. It
// is the very body if that does so already. With dropsCopies its own copies of that array go too.
func (k *keeper) keep(t trails, body *ir.Body, result int, start ir.Name, dropsCopies bool) *ir.Body {
	value, current, stms := body.Results[result], start, slices.Clone(body.Stms)
	leads := t.behind(value.Name)
	for at, stm := range body.Stms {
		for i, p := range stm.Results {
			switch {
			case !p.Type.IsArray():
				continue
			case k.placeTaken(stm, i) == current && (leads[p.Name] || !renames(stm)):
			case dropsCopies && copied(stm) == current && leads[p.Name]:
				stms[at] = stm.With(&ir.Identity{Value: ir.Var(current)})
			case ir.IsControl(stm.Exp) && leads[p.Name] && t.behind(p.Name)[current]:
				if stms[at] = k.keepThrough(t, stm, i, current); stms[at] == nil {
					return nil
				}
			default:
				continue
			}
			current = p.Name
			break
		}
	}
	results := body.Results
	if value.Name != current {
		if !k.underMap || !k.isMadeIn(t.defs, body, value.Name, deepestCall) || !k.b.TypeOf(value).Same(k.b.Lookup(current).Type) {
			return nil
		}
		results = slices.Clone(results)
		stms = append(stms, k.b.Collect(func() {
			defer k.b.Under(t.defs[value.Name].Pos, nil)()
			whole := ir.Span(ir.Int(0), k.b.TypeOf(value).Shape[0], ir.Int(1))
			results[result] = k.b.Update(ir.Var(current), []ir.DimIndex{whole}, k.b.Copy(value))
		})...)
	}
	if slices.Equal(stms, body.Stms) {
		return body
	}
	return &ir.Body{Stms: stms, Results: results}
}

// keepThrough is keep for a result of a branch or loop.
func (k *keeper) keepThrough(t trails, stm *ir.Stm, result int, current ir.Name) *ir.Stm {
	if !stm.Results[result].Type.Same(k.b.Lookup(current).Type) {
		return nil
	}
	if e, ok := stm.Exp.(*ir.If); ok {
		switch then, otherwise := k.keep(t, e.Then, result, current, false), k.keep(t, e.Else, result, current, false); {
		case then == nil || otherwise == nil:
			return nil
		case then == e.Then && otherwise == e.Else:
			return stm
		default:
			return stm.With(&ir.If{Cond: e.Cond, Then: then, Else: otherwise})
		}
	}
	init, state, body := ir.LoopOf(stm.Exp)
	if init[result].Name != current {
		return nil
	}
	switch kept := k.keep(t, body, result, state[result].Name, false); kept {
	case nil:
		return nil
	case body:
		return stm
	default:
		return stm.With(ir.WithBody(stm.Exp, kept))
	}
}

// deepestCall bounds the calls through which isMadeIn follows a result.
const deepestCall = 8

// isMadeIn reports whether a body itself makes an array, so that writing it once more is a constant factor.
// A branch, a loop or a called function may make it too, but may also just hand on another array.
func (k *keeper) isMadeIn(defs uses.Definitions, body *ir.Body, array ir.Name, calls int) bool {
	def := defs[array]
	if def == nil || !slices.ContainsFunc(body.Stms, func(stm *ir.Stm) bool { return ir.Binds(stm.Results, array) }) {
		return false
	}
	position := ir.Position(def.Results, array)
	if source := ir.SourceOf(def.Exp, position); source != 0 {
		return k.isMadeIn(defs, body, source, calls)
	}
	if call, ok := def.Exp.(*ir.Call); ok && !k.funs[call.Fun].Results[position].Unique {
		callee := k.funs[call.Fun].Body
		return calls > 0 && k.isMadeIn(uses.DefinitionsIn(callee), callee, callee.Results[position].Name, calls-1)
	}
	makes := func(inner *ir.Body) bool { return k.isMadeIn(defs, inner, inner.Results[position].Name, calls) }
	if init, _, trip := ir.LoopOf(def.Exp); trip != nil {
		return makes(trip) || k.isMadeIn(defs, body, init[position].Name, calls)
	}
	return list.All(ir.ArmsOf(def.Exp), makes)
}
