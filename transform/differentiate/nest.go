package differentiate

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// nest is the sweeps, loops and branches around the only contribution to an accumulator.
// It can be taken apart into the code for the contributed value, and the rest.
type nest struct {
	levels       []*level
	contribution *ir.Contribute
	inside       variance.Inside
	// isAlone is set if the nest contributes to no other accumulator.
	isAlone bool
	// solved has, for each index of the place, the level whose axis moves it.
	solved []*level
}

// level is a statement of a nest, and its body that holds next.
type level struct {
	stm, next *ir.Stm
	body      *ir.Body
	// axis is zero for a branch. If it is solved for, stride is 1 or -1.
	axis   ir.Axis
	stride int64
	// The value needs these statements to be repeated, and these of the body's scalars saved.
	repeated []*ir.Stm
	saved    []ir.Name
}

func (l *level) hasAxis() bool { return l.axis.Index.Name != 0 }

func (n *nest) axes() []*level {
	return ir.Permuted(n.levels, list.Positions(n.levels, (*level).hasAxis))
}

func (n *nest) isAxis(name ir.Name) bool {
	return slices.ContainsFunc(n.levels, func(l *level) bool { return l.axis.Index.Name == name })
}

// nestOf returns nil unless the accumulator gets one contribution, from axes of fixed sizes.
func nestOf(body *ir.Body, accumulator ir.Name) *nest {
	contributors := func(body *ir.Body) []*ir.Stm {
		return ir.Permuted(body.Stms, list.Positions(body.Stms, func(stm *ir.Stm) bool {
			return ir.ContributesTo(stm, func(name ir.Name) bool { return name == accumulator })
		}))
	}
	found := contributors(body)
	// Unlike a branch or loop, a sweep consumes nothing that the value may read after it.
	if len(found) != 1 || !ir.IsSOAC(found[0].Exp) {
		return nil
	}
	n := &nest{inside: variance.BoundIn(found[0])}
	n.isAlone = !ir.ContributesTo(found[0], func(name ir.Name) bool { return name != accumulator })
	for {
		l := &level{stm: found[0]}
		switch e := l.stm.Exp.(type) { // partial
		case *ir.Contribute:
			if len(e.Dests) > 1 {
				return nil
			}
			n.contribution, n.solved = e, make([]*level, len(e.Indices))
			return n
		case *ir.Sweep:
			l.axis, l.body = e.Axis, e.Body
		case *ir.For:
			l.axis, l.body = ir.Axis{Size: e.Trips, Index: e.Index}, e.Body
		case *ir.If:
			if l.body = e.Then; len(contributors(e.Then)) == 0 {
				l.body = e.Else
			} else if len(contributors(e.Else)) > 0 {
				return nil
			}
		default:
			return nil
		}
		if found = contributors(l.body); len(found) != 1 || l.hasAxis() && (n.inside[l.axis.Size.Name] || l.axis.Index.Type.Elem != prim.I64) {
			return nil
		}
		l.next, n.levels = found[0], append(n.levels, l)
	}
}

// divide decides what the value repeats and what it saves. It fails if that would do dear
// work more often than the nest does, or needs the state of a loop.
func (n *nest) divide() bool {
	needed := uses.In(&ir.Body{Results: n.contribution.Values})
	for depth, l := range slices.Backward(n.levels) {
		needed.Add(&ir.Body{Results: ir.Vars(l.next.Certs)})
		if branch, ok := l.next.Exp.(*ir.If); ok {
			needed.Add(branch.Cond)
		}
		shared := slices.ContainsFunc(n.levels[depth+1:], (*level).hasAxis)
		inSweeps := list.All(n.levels[:depth+1], func(outer *level) bool { return ir.IsSOAC(outer.stm.Exp) })
		for _, stm := range slices.Backward(l.body.Stms) {
			wanted := ir.Permuted(stm.Results, list.Positions(stm.Results, needed.Has))
			canSave := inSweeps && !slices.ContainsFunc(wanted, func(p ir.Param) bool { return isUnit(p) || isArray(p) })
			switch cheap, float := isCheap(stm); {
			case len(wanted) == 0:
			case shared && canSave && (!cheap || float):
				l.saved = append(l.saved, ir.Names(wanted)...)
			case shared && !cheap, ir.Contributes(stm):
				return false
			default:
				l.repeated = append(l.repeated, stm)
				needed.Add(stm)
			}
		}
		slices.Reverse(l.repeated)
		if _, state, _ := ir.LoopOf(l.stm.Exp); slices.ContainsFunc(state, needed.Has) {
			return false
		}
	}
	return true
}

// emitValue emits the code for the value from a depth on, in the nest's own names. The
// value is zero if a branch leads away from the contribution.
func (n *nest) emitValue(b emitter, depth int, saved map[ir.Name]ir.Atom) []ir.Atom {
	if depth == len(n.levels) {
		return []ir.Atom{b.Alias(n.contribution.Values[0])}
	}
	l := n.levels[depth]
	within := func() []ir.Atom {
		for _, name := range l.saved {
			point := list.Map(n.levels[:depth+1], func(outer *level) ir.Atom { return outer.axis.Index.Atom() })
			b.Define([]ir.Param{b.Lookup(name)}, b.At(saved[name], point...))
		}
		for _, stm := range l.repeated {
			b.Emit(stm.After(b.Certs))
		}
		defer b.Under(l.next.Pos, slices.Concat(b.Certs, l.next.Certs))()
		return n.emitValue(b, depth+1, saved)
	}
	branch, ok := l.stm.Exp.(*ir.If)
	if !ok {
		return within()
	}
	nothing := b.justZeros(b.TypeOf(n.contribution.Values[0]))
	if l.body == branch.Then {
		return b.If(branch.Cond, within, nothing)
	}
	return b.If(branch.Cond, nothing, within)
}

// emitRest emits the nest from a depth on without the contribution, and returns an array
// of each value that is saved there.
func (n *nest) emitRest(b emitter, depth int) (saved map[ir.Name]ir.Atom) {
	saved = map[ir.Name]ir.Atom{}
	if depth == len(n.levels) {
		b.Define(n.levels[depth-1].next.Results, ir.UnitAtom())
		return saved
	}
	l := n.levels[depth]
	var more []ir.Param
	body := b.Nested(func() []ir.Atom {
		values := map[ir.Name]ir.Atom{}
		for _, stm := range l.body.Stms {
			if stm == l.next {
				maps.Copy(values, n.emitRest(b, depth+1))
			} else {
				b.Emit(stm)
			}
		}
		for _, name := range l.saved {
			values[name] = ir.Var(name)
		}
		results := slices.Clip(l.body.Results)
		for _, name := range slices.Sorted(maps.Keys(values)) {
			array := b.Param(b.Lookup(name).Hint, ir.ArrayOf(b.TypeOf(values[name]), l.axis.Size))
			saved[name], more, results = array.Atom(), append(more, array), append(results, values[name])
		}
		return results
	})
	replacing := ir.Mapper{OnBody: func(old *ir.Body) *ir.Body {
		if old == l.body {
			return body
		}
		return old
	}}
	rest := l.stm.Binding(slices.Concat(l.stm.Results, more), replacing.Exp(l.stm.Exp))
	// The receipts of a sweep would keep it alive, with nothing left to do.
	var receipts []ir.Param
	for i, p := range rest.Results {
		if ir.IsSOAC(rest.Exp) && isReceipt(p) && !ir.Contributes(rest) {
			receipts, rest.Results[i] = append(receipts, p), b.Param("", p.Type)
		}
	}
	b.Emit(rest)
	b.Define(receipts, list.Map(receipts, func(ir.Param) ir.Atom { return ir.UnitAtom() })...)
	return saved
}

// isReceipt is for the results of a sweep, which reduces units for no other reason.
func isReceipt(p ir.Param) bool { return isUnit(p) && !isArray(p) }
