package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Tapes and journals get their memory before their loops run. If arithmetic cannot tell how
// much, the loop first runs on copies to measure it. Most of that run is often dead code.

// extended returns a branch or loop that has more results, and those. A loop starts with
// these values. The step emits the k-th body, and returns the values that it adds.
func (b emitter) extended(stm *ir.Stm, more []ir.Atom, step func(k int, body *ir.Body, values []ir.Atom) []ir.Atom) (*ir.Stm, []ir.Atom) {
	longer := func(k int, body *ir.Body, values []ir.Atom) *ir.Body {
		return b.Nested(func() []ir.Atom { return slices.Concat(body.Results, step(k, body, values)) })
	}
	var exp ir.Exp
	if e, ok := stm.Exp.(*ir.If); ok {
		exp = &ir.If{Cond: e.Cond, Then: longer(0, e.Then, more), Else: longer(1, e.Else, more)}
	} else {
		init, state, body := ir.LoopOf(stm.Exp)
		added := b.Like(more)
		exp = ir.WithState(stm.Exp, slices.Concat(init, more), slices.Concat(state, added), longer(0, body, ir.Atoms(added)), nil)
	}
	results := b.Like(more)
	return stm.Binding(slices.Concat(stm.Results, results), exp), ir.Atoms(results)
}

// counted returns a loop, and its number of iterations once it has run.
func (b emitter) counted(stm *ir.Stm) (*ir.Stm, ir.Atom) {
	if e, ok := stm.Exp.(*ir.For); ok {
		return stm, b.Apply(prim.Max, b.Convert(prim.I64, e.Trips), ir.Int(0))
	}
	stm, last := b.extended(stm, zeros(1), func(_ int, body *ir.Body, sofar []ir.Atom) []ir.Atom {
		b.Emit(body.Stms...)
		return []ir.Atom{b.plus(sofar[0], 1)}
	})
	return stm, last[0]
}

func zeros(n int) []ir.Atom { return slices.Repeat([]ir.Atom{ir.Int(0)}, n) }

// measure runs on copies the loop that instrument makes of another, for the values that it returns.
func (r *puller) measure(stm *ir.Stm, instrument func(*ir.Stm) (*ir.Stm, []ir.Atom)) []ir.Atom {
	return r.Inline(r.Body(func() []ir.Atom {
		loop, values := instrument(r.onCopies(stm, nil))
		r.Emit(loop)
		return values
	}), nil)
}

// measureState returns a loop's number of iterations, and the largest value of each of the
// state variables at these positions.
func (r *puller) measureState(stm *ir.Stm, sizes []int) (trips ir.Atom, largest []ir.Atom) {
	_, state, _ := ir.LoopOf(stm.Exp)
	all := r.measure(stm, func(stm *ir.Stm) (*ir.Stm, []ir.Atom) {
		stm, trips := r.counted(stm)
		stm, largest := r.extended(stm, zeros(len(sizes)), func(_ int, body *ir.Body, sofar []ir.Atom) []ir.Atom {
			r.Emit(body.Stms...)
			return list.Map(ir.InOrder(len(sizes)), func(k int) ir.Atom { return r.Apply(prim.Max, sofar[k], state[sizes[k]].Atom()) })
		})
		return stm, append(largest, trips)
	})
	return all[len(sizes)], all[:len(sizes)]
}

// withLongestRuns returns a loop that also finds the most iterations that each loop inside it
// takes. The return pass gives their tapes that many rows, so it measures nothing, and all
// its iterations need the same memory, as those of a loop in a thread must.
func (r *puller) withLongestRuns(stm *ir.Stm) *ir.Stm {
	inside := variance.BoundIn(stm.Exp)
	isUneven := func(loop *ir.Stm) bool {
		counted, isFor := loop.Exp.(*ir.For)
		varies := isFor && inside[counted.Trips.Name] || ir.Is[*ir.While](loop) && numberIn(loop.Attrs, "bound") == 0
		return varies && r.matters(loop) && !present(r.longest[loop.Results[0].Name])
	}
	stm, loops, longest := r.findLongest(stm, isUneven)
	for k, loop := range loops {
		r.longest[loop] = longest[k]
	}
	return stm
}

// findLongest names each loop by its first result. It looks through branches and loops.
func (b emitter) findLongest(stm *ir.Stm, chosen func(*ir.Stm) bool) (_ *ir.Stm, loops []ir.Name, longest []ir.Atom) {
	ir.EachOnHost(&ir.Body{Stms: []*ir.Stm{stm}}, func(inner *ir.Stm) {
		if inner != stm && chosen(inner) {
			loops = append(loops, inner.Results[0].Name)
		}
	})
	if loops == nil {
		return stm, nil, nil
	}
	stm, longest = b.extended(stm, zeros(len(loops)), func(_ int, body *ir.Body, sofar []ir.Atom) []ir.Atom {
		next := slices.Clone(sofar)
		for _, inner := range body.Stms {
			longer, found, trips := b.findLongest(inner, chosen)
			if chosen(inner) {
				var own ir.Atom
				longer, own = b.counted(longer)
				found, trips = append(found, inner.Results[0].Name), append(trips, own)
			}
			b.Emit(longer)
			for k, loop := range found {
				at := slices.Index(loops, loop)
				next[at] = b.Apply(prim.Max, sofar[at], trips[k])
			}
		}
		return next
	})
	return stm, loops, longest
}

// demand is a bound on what is pushed to each stack of a journal.
type demand struct{ places, contents ir.Poly }

func (d demand) plus(e demand) demand {
	return demand{d.places.Add(e.places), d.contents.Add(e.contents)}
}

func (d demand) times(n ir.Atom) demand {
	return demand{d.places.Mul(ir.PolyOf(n)), d.contents.Mul(ir.PolyOf(n))}
}

// maxSmall is the most elements that are worth recording, or making room for, without need.
const maxSmall = 64

func (d demand) isSmall() bool {
	n, constant := d.places.Add(d.contents).Int()
	return constant && n <= maxSmall
}

// capacities emits those of a journal whose loop takes at most so many iterations.
func (r *puller) capacities(j *journal, stm *ir.Stm, trips ir.Atom) []ir.Atom {
	if each, known := j.demandOfChain(j.root.chains[0], j.before(j.root)); known {
		return j.added(zeros(2), each.times(trips))
	}
	return r.measure(stm, func(stm *ir.Stm) (*ir.Stm, []ir.Atom) { return j.threaded(j.root, stm, zeros(2), j.count) })
}

func (j *journal) added(sofar []ir.Atom, d demand) []ir.Atom {
	return []ir.Atom{j.add(sofar[0], j.Poly(d.places)), j.add(sofar[1], j.Poly(d.contents))}
}

// before is the arithmetic that can be done before a link runs.
func (j *journal) before(l link) arithmetic {
	return j.arithmeticIn(j.exact, variance.BoundIn(l.stm.Exp).Has, 0)
}

// count emits a link, and adds its demand to those so far.
func (j *journal) count(l link, stm *ir.Stm, sofar []ir.Atom) []ir.Atom {
	d, known := j.demandOf(l, j.before(l))
	if !known {
		d = j.demandOfOperands(l)
		stm, sofar = j.threaded(l, stm, sofar, j.count)
	}
	j.Emit(stm)
	return j.added(sofar, d)
}

func (j *journal) demandOfOperands(l link) demand {
	if ir.Is[*ir.While](l.stm) {
		return demand{places: ir.PolyConst(1)}
	}
	return demand{places: ir.PolyConst(int64(len(j.pushed(l))))}
}

func (j *journal) demandOfChain(links chain, c arithmetic) (sum demand, known bool) {
	for _, l := range links {
		d, ok := j.demandOf(l, c)
		if !ok {
			return demand{}, false
		}
		sum = sum.plus(d)
	}
	return sum, true
}

// demandOf emits a bound that is within a constant factor of the link's work, if c can tell one.
func (j *journal) demandOf(l link, c arithmetic) (_ demand, known bool) {
	known = true
	// A size may not have been checked yet.
	size := func(n ir.Atom) ir.Atom {
		if !c.invariant(n) {
			known = false
			return ir.Int(0)
		} else if count, constant := n.Int(); constant {
			return ir.Int(max(count, 0))
		}
		return j.Apply(prim.Max, j.Convert(prim.I64, c.atZero(n)), ir.Int(0))
	}
	var d demand
	switch e := l.stm.Exp.(type) { // partial
	case *ir.Update:
		d.contents = ir.Product(list.Map(j.TypeOf(e.Value).Shape, size)...)
	case *ir.FlatUpdate:
		d.contents = ir.Product(list.Map(j.Lookup(e.Value).Type.Shape, size)...)
	case *ir.Scatter:
		rank, shape := writeOf(l).Rank, list.Map(j.Lookup(l.consumed).Type.Shape, size)
		count, _ := j.touched(size(e.Axis.Size), shape[:rank])
		d = demand{ir.PolyConst(int64(rank)), ir.Product(shape[rank:]...)}.times(count)
	case *ir.If:
		d, known = j.demandOfChain(slices.Concat(l.chains...), c)
		known = known && d.isSmall()
	case *ir.For, *ir.While:
		d, known = j.demandOfChain(l.chains[0], c)
		if counted, isFor := e.(*ir.For); isFor && !j.repeating[l.result()] {
			d = d.times(size(counted.Trips))
		} else if isFor {
			d = d.times(j.Apply(prim.Min, size(counted.Trips), ir.Int(2)))
		} else {
			known = false
		}
	}
	return d.plus(j.demandOfOperands(l)), known
}
