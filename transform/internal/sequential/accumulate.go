package sequential

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Updates turns the accumulators that a body itself opens into arrays that are
// updated in place, and the sweeps that contribute to them into loops. It leaves
// those that keep is true of, which must agree on the Dests of one contribution.
//
//	h = open xs;  r = for i < n { contribute h[i] += 1 };  ys = close h after r
//
// becomes
//
//	ys = for i < n, h = xs { h with [i] = h[i] + 1 }
func Updates(b *ir.Builder, body *ir.Body, keep func(open ir.Name) bool) *ir.Body {
	u := updater{b, map[ir.Name]ir.Atom{}}
	for _, stm := range body.Stms {
		if e, ok := stm.Exp.(*ir.OpenAcc); ok && (keep == nil || !keep(stm.Results[0].Name)) {
			u.current[stm.Results[0].Name] = ir.Var(e.Array)
		}
	}
	if len(u.current) == 0 {
		return body
	}
	return u.body(body, nil)
}

// updater knows the latest array of each accumulator that it replaces.
type updater struct {
	b       *ir.Builder
	current map[ir.Name]ir.Atom
}

func (u updater) replaces(open ir.Name) bool { return u.current[open].IsVar() }

func (u updater) arrays(open []ir.Name) []ir.Atom {
	return list.Map(open, func(name ir.Name) ir.Atom { return u.current[name] })
}

func (u updater) advance(open []ir.Name, arrays []ir.Atom) {
	for i, name := range open {
		u.current[name] = arrays[i]
	}
}

// body rewrites a body, which then also yields the arrays of these accumulators.
func (u updater) body(body *ir.Body, yields []ir.Name) *ir.Body {
	body = u.b.Rebuild(body, u.statement)
	body.Results = slices.Concat(body.Results, u.arrays(yields))
	return body
}

func (u updater) statement(stm *ir.Stm) {
	b := u.b
	defer b.Under(stm.Pos, stm.Certs)()
	switch e := stm.Exp.(type) { // partial
	case *ir.OpenAcc:
		if name := stm.Results[0].Name; u.replaces(name) {
			b.Bind(stm.Results, &ir.Identity{Value: ir.Var(e.Array)})
			u.current[name] = ir.Var(name)
			return
		}
	case *ir.CloseAcc:
		if u.replaces(e.Array) {
			b.Bind(stm.Results, &ir.Identity{Value: u.current[e.Array]})
			return
		}
	case *ir.Contribute:
		if slices.ContainsFunc(e.Dests, u.replaces) {
			u.advance(e.Dests, Write(b, e.Combine, u.arrays(e.Dests), e.Indices, e.Values))
			b.Bind(stm.Results, &ir.Identity{Value: ir.UnitAtom()})
			return
		}
	default:
		if ir.ContributesTo(stm, u.replaces) {
			u.compound(stm)
			return
		}
	}
	b.Emit(stm)
}

// compound passes the arrays through a statement that holds contributions to them.
func (u updater) compound(stm *ir.Stm) {
	if !ir.IsControl(stm.Exp) {
		for _, part := range u.b.Collect(func() { Outer(u.b, stm) }) {
			u.statement(part)
		}
		return
	}
	open := slices.DeleteFunc(ir.Free(stm), func(name ir.Name) bool { return !u.replaces(name) })
	out, before := *stm, u.arrays(open)
	if e, ok := stm.Exp.(*ir.If); ok {
		then := updater{u.b, maps.Clone(u.current)}.body(e.Then, open)
		out.Exp = &ir.If{Cond: e.Cond, Then: then, Else: u.body(e.Else, open)}
	} else {
		init, state, body := ir.LoopOf(stm.Exp)
		more := u.b.Like(before)
		u.advance(open, ir.Atoms(more))
		out.Exp = ir.WithState(stm.Exp, slices.Concat(init, before), slices.Concat(state, more), u.body(body, open), nil)
	}
	after := u.b.Like(before)
	out.Results = slices.Concat(stm.Results, after)
	u.b.Emit(&out)
	u.advance(open, ir.Atoms(after))
}

// OrderedNote is what explain says of a contribution that Updates takes for want of an atomic.
const OrderedNote = "is contributed to in sequence: no atomic can apply its operator"
