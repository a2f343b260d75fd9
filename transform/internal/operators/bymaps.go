package operators

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// An operator that a kernel cannot hold, because it takes arrays, allocates, or
// differs between segments, is applied from plain maps instead. Each thread then
// gets its memory like any other.

// treeFanIn is how many elements a thread combines in a row.
const treeFanIn = 32

// treeReduce reduces arrays in rounds, each of which folds runs of treeFanIn.
func treeReduce(b *ir.Builder, op *ir.Operator, arrays []ir.Atom) []ir.Atom {
	shrinking := func() []ir.Param {
		params := []ir.Param{b.Param("more", ir.Scalar(prim.Bool)), b.Param("left", ir.Scalar(prim.I64))}
		for _, array := range arrays {
			params = append(params, b.Param("partial", ir.ArrayOf(b.TypeOf(array).Row(), params[1].Atom())))
		}
		return params
	}
	state, results := shrinking(), shrinking()
	body := b.Body(func() []ir.Atom {
		left := state[1].Atom()
		runs := b.Apply(prim.Max, ir.Int(1), CeilDiv(b, left, ir.Int(treeFanIn)))
		partial := b.Tabulate(runs, func(run ir.Atom) []ir.Atom {
			return overRun(b, run, ir.Int(treeFanIn), left, op.Neutral, folding(b, op, ir.Atoms(state[2:])))
		})
		return append([]ir.Atom{b.Apply(prim.Lt, ir.Int(1), runs), runs}, partial...)
	})
	init := append([]ir.Atom{ir.Bool(true), b.TypeOf(arrays[0]).Shape[0]}, arrays...)
	b.Bind(results, &ir.While{Init: init, Cond: 0, State: state, Body: body})
	return b.Copies(b.RowsAt(ir.Atoms(results[2:]), ir.Int(0)))
}

// runScan scans arrays in linear work: it folds runs of them, scans the few totals,
// and scans each run again from the total before it.
func runScan(b *ir.Builder, op *ir.Operator, arrays []ir.Atom) []ir.Atom {
	size := b.TypeOf(arrays[0]).Shape[0]
	length := b.Apply(prim.Min, ir.Int(treeFanIn), b.Apply(prim.Add, ir.Int(1), b.Apply(prim.Quot, size, ir.Int(treeFanIn))))
	runs := CeilDiv(b, size, length)
	before := doublingScan(b, op, b.Tabulate(runs, func(run ir.Atom) []ir.Atom {
		// Each run folds the one before it, and so the first folds nothing.
		end := b.Apply(prim.Select, b.Apply(prim.Eq, run, ir.Int(0)), b.Apply(prim.Neg, length), size)
		return overRun(b, b.Apply(prim.Sub, run, ir.Int(1)), length, end, op.Neutral, folding(b, op, arrays))
	}))
	scanned := b.Tabulate(runs, func(run ir.Atom) []ir.Atom {
		state := b.RowsAt(before, run)
		for _, neutral := range op.Neutral {
			state = append(state, b.Let("prefixes", ir.ArrayOf(b.TypeOf(neutral), length), &ir.Scratch{}))
		}
		n := len(arrays)
		return overRun(b, run, length, size, state, func(i ir.Atom, state []ir.Atom) []ir.Atom {
			next := folding(b, op, arrays)(i, state[:n])
			place := []ir.DimIndex{ir.At(b.Apply(prim.Sub, i, b.Apply(prim.Mul, run, length)))}
			for k, prefixes := range state[n:] {
				next = append(slices.Clip(next), b.Update(prefixes, place, next[k]))
			}
			return next
		})[n:]
	})
	padded := b.Apply(prim.Mul, runs, length)
	for k, array := range scanned {
		flat := b.Reshape(array, ir.ArrayOf(b.TypeOf(op.Neutral[k]), padded).Shape)
		scanned[k] = b.Index(flat, ir.Span(ir.Int(0), size, ir.Int(1)))
	}
	return scanned
}

// folding is the step that takes one more row of the arrays into a fold.
func folding(b *ir.Builder, op *ir.Operator, arrays []ir.Atom) func(i ir.Atom, sofar []ir.Atom) []ir.Atom {
	return func(i ir.Atom, sofar []ir.Atom) []ir.Atom {
		return b.Combine(op, sofar, b.RowsAt(arrays, i))
	}
}

// doublingScan scans arrays in log n rounds, each of which doubles how far back
// every element reaches.
func doublingScan(b *ir.Builder, op *ir.Operator, arrays []ir.Atom) []ir.Atom {
	size := b.TypeOf(arrays[0]).Shape[0]
	highest := b.Apply(prim.Max, ir.Int(0), b.Apply(prim.Sub, size, ir.Int(1)))
	rounds := b.Axis(b.Apply(prim.Sub, ir.Int(64), b.Convert(prim.I64, b.Apply(prim.Clz, highest))))
	return b.Loop(rounds, arrays, func(sofar []ir.Atom) []ir.Atom {
		reach := b.Apply(prim.Shl, ir.Int(1), rounds.Index.Atom())
		return b.Tabulate(size, func(i ir.Atom) []ir.Atom {
			own := b.RowsAt(sofar, i)
			return b.When(b.Apply(prim.Le, reach, i), func() []ir.Atom {
				return b.Combine(op, b.RowsAt(sofar, b.Apply(prim.Sub, i, reach)), own)
			}, own)
		})
	})
}

// histogramChunks bounds the private histograms of histogramByMaps.
const histogramChunks = 4096

// histogramByMaps gives each run of the indices and values a histogram of its
// own, and then combines those bin by bin. A run is at least as long as there
// are bins, so the memory is bounded by the input's and the destination's. A
// single run updates the destination itself, and so touches no other bins.
func histogramByMaps(b *ir.Builder, target ir.Target, arrays []ir.Atom) []ir.Atom {
	op, dests := target.Combine, ir.Vars(target.Dests)
	bins := b.TypeOf(dests[0]).Shape[:target.Rank]
	size := b.TypeOf(arrays[0]).Shape[0]
	length := b.Apply(prim.Max, b.Apply(prim.Max, ir.Int(treeFanIn), b.Poly(ir.Product(bins...))), CeilDiv(b, size, ir.Int(histogramChunks)))
	inPlace := func() []ir.Atom {
		stms := b.Collect(func() {
			b.Scatter(dests, target.Rank, ir.Copied(b, op), size, func(i ir.Atom) []ir.Atom { return b.RowsAt(arrays, i) })
		})
		stms[0].Attrs = []string{"sequential"}
		return b.Splice(&ir.Body{Stms: stms, Results: ir.Atoms(stms[0].Results)})
	}
	return b.If(b.Apply(prim.Le, size, length), inPlace, func() []ir.Atom { return histogramOfRuns(b, target, arrays, length) })
}

func histogramOfRuns(b *ir.Builder, target ir.Target, arrays []ir.Atom, length ir.Atom) []ir.Atom {
	op, dests := target.Combine, ir.Vars(target.Dests)
	bins, size := b.TypeOf(dests[0]).Shape[:target.Rank], b.TypeOf(arrays[0]).Shape[0]
	runs := CeilDiv(b, size, length)
	partial := b.Tabulate(runs, func(run ir.Atom) []ir.Atom {
		empty := make([]ir.Atom, len(dests))
		for i, dest := range dests {
			empty[i] = b.Let("partial", b.TypeOf(dest), &ir.Replicate{Value: op.Neutral[i]})
		}
		return overRun(b, run, length, size, empty, func(i ir.Atom, sofar []ir.Atom) []ir.Atom {
			values := b.RowsAt(arrays, i)
			return sequential.Write(b, op, sofar, values[:target.Rank], values[target.Rank:])
		})
	})
	return b.MapNest(bins, func(bin []ir.Atom) []ir.Atom {
		run := b.Axis(runs)
		return b.Loop(run, b.RowsAt(dests, bin...), func(sofar []ir.Atom) []ir.Atom {
			return b.Combine(op, sofar, b.RowsAt(partial, append([]ir.Atom{run.Index.Atom()}, bin...)...))
		})
	})
}

// overRun loops over the indices below size in one run of this length.
func overRun(b *ir.Builder, run, length, size ir.Atom, init []ir.Atom, step func(i ir.Atom, state []ir.Atom) []ir.Atom) []ir.Atom {
	start := b.Apply(prim.Mul, run, length)
	axis := b.Axis(b.Apply(prim.Min, length, b.Apply(prim.Sub, size, start)))
	return b.Loop(axis, init, func(state []ir.Atom) []ir.Atom {
		return step(b.Apply(prim.Add, start, axis.Index.Atom()), state)
	})
}

// CeilDiv divides a count, rounding up.
func CeilDiv(b *ir.Builder, x, y ir.Atom) ir.Atom {
	return b.Apply(prim.Quot, b.Apply(prim.Add, x, b.Apply(prim.Sub, y, ir.Int(1))), y)
}
