package steps

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	// A launch does so much work, which takes well under a second. A CPU has no watchdog, and
	// runs one thread faster.
	workOnGPU, workOnCPU = 1 << 25, 1 << 28
	// A group has one of few sizes, since the kernel is built again for each.
	narrowGroup, wideGroup = 32, 256
)

// launcher emits the launches of one loop.
type launcher struct {
	b    *ir.Builder
	loop *ir.Stm
	// threads and longest are for the OneGroup, and trips is the most that one launch makes.
	threads, longest, trips ir.Atom
	// tripWork is an f64.
	tripWork ir.Atom
}

// launches emits a loop of the host that runs a loop's trips, many to a kernel, and returns its results.
func launches(b *ir.Builder, loop *ir.Stm, taken measure) []ir.Atom {
	onGPU := b.Let("", ir.Scalar(prim.Bool), &ir.Coalesces{})
	trips := b.Apply(prim.Div, b.Apply(prim.Select, onGPU, ranges.Number(workOnGPU), ranges.Number(workOnCPU)), taken.trip)
	l := launcher{b, loop, groupSize(b, taken.widest), taken.longest, b.Apply(prim.Max, ir.Int(1), b.Convert(prim.I64, trips)), taken.trip}
	if e, counted := loop.Exp.(*ir.For); counted {
		return l.counted(e)
	}
	return l.conditional(loop.Exp.(*ir.While))
}

func groupSize(b *ir.Builder, widest ir.Atom) ir.Atom {
	threads := b.Apply(prim.Select, b.Apply(prim.Le, widest, ranges.Number(narrowGroup)), ir.Int(narrowGroup), ir.Int(wideGroup))
	threads = b.Apply(prim.Select, b.Apply(prim.Le, widest, ranges.Number(1)), ir.Int(1), threads)
	return b.Apply(prim.Min, threads, b.Let("limit", ir.Scalar(prim.I64), &ir.Limit{Of: ir.Threads}))
}

func (l launcher) counted(e *ir.For) []ir.Atom {
	b, counter := l.b, prim.I64
	if e.Index.Type.Elem == prim.U64 {
		counter = prim.U64
	}
	zero, one := ir.Const(prim.IntValue(counter, 0)), ir.Const(prim.IntValue(counter, 1))
	all, each := b.Convert(counter, e.Trips), b.Convert(counter, l.trips)
	count := b.Apply(prim.Add, b.Apply(prim.Quot, b.Apply(prim.Sub, all, one), each), one)
	launch := ir.Axis{Size: b.Apply(prim.Select, b.Apply(prim.Lt, zero, all), count, zero), Index: b.Param("launch", ir.Scalar(counter))}
	return b.Loop(launch, e.Init, func(state []ir.Atom) []ir.Atom {
		first := b.Apply(prim.Mul, launch.Index.Atom(), each)
		trips, trip := b.Apply(prim.Min, b.Apply(prim.Sub, all, first), each), b.Param("trip", ir.Scalar(counter))
		work := b.Convert(prim.I64, b.Apply(prim.Mul, b.Convert(prim.F64, trips), l.tripWork))
		return l.kernel(work, func() []ir.Atom {
			body := b.Body(func() []ir.Atom {
				b.Define([]ir.Param{e.Index}, b.Convert(e.Index.Type.Elem, b.Apply(prim.Add, first, trip.Atom())))
				return b.Splice(e.Body)
			})
			return b.LetAll(l.loop.Results, &ir.For{Init: state, Trips: trips, Index: trip, State: e.State, Body: body})
		})
	})
}

func (l launcher) conditional(e *ir.While) []ir.Atom {
	b := l.b
	state, results := b.Like(e.Init), b.Like(e.Init)
	launch := b.Body(func() []ir.Atom {
		return l.kernel(ir.Int(0), func() []ir.Atom {
			own := []ir.Param{b.Param("", ir.Scalar(prim.Bool)), b.Param("trip", ir.Scalar(prim.I64))}
			body := b.Body(func() []ir.Atom {
				next, made := b.Splice(e.Body), b.Apply(prim.Add, own[1].Atom(), ir.Int(1))
				return append(slices.Clip(next), b.Apply(prim.And, next[e.Cond], b.Apply(prim.Lt, made, l.trips)), made)
			})
			init := append(ir.Atoms(state), ir.Bool(true), ir.Int(0))
			b.Bind(slices.Concat(l.loop.Results, b.Like(ir.Atoms(own))), &ir.While{Init: init, Cond: len(state), State: slices.Concat(e.State, own), Body: body})
			return ir.Atoms(l.loop.Results)
		})
	})
	return b.LetAll(results, &ir.While{Init: e.Init, Cond: e.Cond, State: state, Body: launch})
}

// kernel emits a OneGroup around what build emits, and returns its values. Each scalar
// leaves it in an array of one element.
func (l launcher) kernel(work ir.Atom, build func() []ir.Atom) []ir.Atom {
	b := l.b
	var inCell []bool
	body := b.Body(func() []ir.Atom {
		values := build()
		for i, value := range values {
			t := b.TypeOf(value)
			if inCell = append(inCell, t.IsScalar() && t.Elem != prim.Unit); inCell[i] {
				values[i] = b.Let(b.Lookup(value.Name).Hint, ir.ArrayOf(t, ir.Int(1)), &ir.ArrayLit{Rows: []ir.Atom{value}})
			}
		}
		return values
	})
	values := b.LetAll(b.Like(body.Results), &ir.OneGroup{Size: l.threads, Longest: l.longest, Work: work, Body: body})
	for i, value := range values {
		if inCell[i] {
			values[i] = b.At(value, ir.Int(0))
		}
	}
	return values
}
