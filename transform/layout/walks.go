package layout

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A walk is how the threads of a kernel each read along their own row of an array.
type walk struct {
	array ir.Name
	// dim is the dimension that the thread's index selects from.
	dim   int
	reads []*ir.Index
	// count multiplies to the number of elements that the first of them reads.
	count []ir.Atom
}

// counter is an index of the kernel or of one of its loops, and how far it runs.
type counter struct {
	index ir.Name
	size  ir.Atom
}

// finder looks for the walks in a kernel.
type finder struct {
	b      *ir.Builder
	inside variance.Inside
	thread ir.Name
	// from lists the counters that a scalar is computed from. A scalar that also
	// depends on anything else in the kernel is not in it.
	from map[ir.Name][]counter
	// adjacent holds the scalars that differ by one between neighbouring threads.
	adjacent map[ir.Name]bool
	space    []ir.Axis
	walks    []*walk
}

func walksIn(b *ir.Builder, kernel ir.Exp, space []ir.Axis) []*walk {
	thread := space[len(space)-1].Index.Name
	f := finder{
		b: b, inside: variance.BoundIn(kernel), thread: thread, space: space,
		from: map[ir.Name][]counter{}, adjacent: map[ir.Name]bool{thread: true},
	}
	for _, axis := range space {
		f.from[axis.Index.Name] = []counter{{axis.Index.Name, axis.Size}}
	}
	w := ir.Walker{OnParam: func(ir.Param) bool { return false }, OnStm: f.statement}
	w.Exp(kernel)
	return f.walks
}

// counters returns those that some scalars are computed from, if that is known.
func (f *finder) counters(atoms ...ir.Atom) (all []counter, known bool) {
	for _, a := range atoms {
		some, ok := f.from[a.Name]
		if !ok && f.inside[a.Name] {
			return nil, false
		}
		for _, c := range some {
			if !slices.Contains(all, c) {
				all = append(all, c)
			}
		}
	}
	return all, true
}

func (f *finder) byThread(counters []counter) bool {
	return slices.ContainsFunc(counters, func(c counter) bool { return c.index == f.thread })
}

func (f *finder) statement(stm *ir.Stm) bool {
	derive := func(atoms ...ir.Atom) {
		if counters, known := f.counters(atoms...); known {
			f.from[stm.Results[0].Name] = counters
		}
	}
	shifted := func(x, by ir.Atom) bool { return f.adjacent[x.Name] && !f.inside[by.Name] }
	switch e := stm.Exp.(type) {
	case *ir.For:
		if !f.inside[e.Trips.Name] {
			f.from[e.Index.Name] = []counter{{e.Index.Name, e.Trips}}
		}
	case *ir.Identity:
		derive(e.Value)
		f.adjacent[stm.Results[0].Name] = f.adjacent[e.Value.Name]
	case *ir.Convert:
		derive(e.Value)
	case *ir.Apply:
		derive(e.Args...)
		f.adjacent[stm.Results[0].Name] = (e.Op == prim.Add || e.Op == prim.Sub) && (shifted(e.Args[0], e.Args[1]) || shifted(e.Args[1], e.Args[0]))
	case *ir.Index:
		if !f.inside[e.Array] {
			f.read(e, stm.Results[0].Type)
		}
	default:
	}
	return true
}

func (f *finder) read(e *ir.Index, result ir.Type) {
	t := f.b.Lookup(e.Array).Type
	dim := slices.IndexFunc(e.Slice, func(d ir.DimIndex) bool { return d.Fixed && f.adjacent[d.Start.Name] })
	if dim < 0 || !mayBeLong(t.Elem, t.Shape[dim+1:]) || f.inside.Varies(result) {
		return
	}
	var starts []ir.Atom
	for _, d := range e.Slice {
		starts = append(starts, d.Start)
	}
	// The threads would read too little of an array that they all index alike.
	if slices.ContainsFunc(e.Slice[:dim], func(d ir.DimIndex) bool { return d.Fixed && !f.inside[d.Start.Name] }) {
		return
	}
	all, known := f.counters(starts...)
	along, _ := f.counters(starts[dim+1:]...)
	isLoop := func(c counter) bool {
		return !slices.ContainsFunc(f.space, func(axis ir.Axis) bool { return axis.Index.Name == c.index })
	}
	if !known || f.byThread(along) || !result.IsArray() && !slices.ContainsFunc(along, isLoop) {
		return
	}
	i := slices.IndexFunc(f.walks, func(w *walk) bool { return w.array == e.Array && w.dim == dim })
	if i < 0 {
		w := &walk{array: e.Array, dim: dim, count: slices.Clone(result.Shape)}
		for _, c := range all {
			w.count = append(w.count, c.size)
		}
		i, f.walks = len(f.walks), append(f.walks, w)
	}
	f.walks[i].reads = append(f.walks[i].reads, e)
}
