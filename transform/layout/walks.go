package layout

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// A walk is how the threads of a kernel each read along their own row of an array.
type walk struct {
	array ir.Name
	// dim is the dimension that the thread's index selects from.
	dim   int
	reads []*ir.Index
	// count multiplies to the number of elements that the first of them reads.
	count []ir.Atom
	// repeats multiplies to how often a read takes each of its elements.
	repeats []ir.Atom
	// isSure is set if every thread does one of the reads, and so count is not just a bound.
	isSure bool
}

// finder looks for the walks in a kernel.
type finder struct {
	b      *ir.Builder
	inside variance.Inside
	space  []ir.Axis
	// values follows the kernel's arithmetic.
	values *variance.Table
	// limits has the size of each of the kernel's axes, and the trips of each loop where the host knows them.
	limits map[ir.Name]ir.Atom
	// unsure has the reads in branches, and in loops that the threads decide on.
	unsure map[*ir.Index]bool
	// around has the axes with limits that the present statement is inside.
	around []ir.Axis
	walks  []*walk
}

func walksIn(b *ir.Builder, kernel *ir.Stm) []*walk {
	inside, arithmetic := variance.BoundIn(kernel), uses.Definitions{}
	f := finder{b: b, inside: inside, space: ir.SpaceOf(kernel.Exp), values: variance.New(inside.Has, arithmetic), limits: map[ir.Name]ir.Atom{}}
	f.unsure = unsureReads(kernel, inside)
	var visit func(stm *ir.Stm)
	visit = func(stm *ir.Stm) {
		defer func(outside []ir.Axis) { f.around = outside }(f.around)
		for _, axis := range ir.AxesOf(stm.Exp) {
			if !inside[axis.Size.Name] && !ir.Is[*ir.Fold](stm) {
				f.limits[axis.Index.Name], f.around = axis.Size, append(f.around, axis)
			}
		}
		if read, ok := stm.Exp.(*ir.Index); ok && !inside[read.Array] {
			f.read(read, stm.Results[0].Type)
		} else if effects.Of(stm).Only(effects.Computes | effects.Views) {
			arithmetic.Add(stm)
		}
		ir.EachOutermost(stm.Exp, visit)
	}
	visit(kernel)
	return f.walks
}

func unsureReads(kernel *ir.Stm, inside variance.Inside) map[*ir.Index]bool {
	unsure := map[*ir.Index]bool{}
	mark := ir.Walker{OnIndex: func(e *ir.Index) bool { unsure[e] = true; return false }}
	find := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		decides := ir.Is[*ir.If](stm) || ir.Is[*ir.While](stm) ||
			slices.ContainsFunc(ir.AxesOf(stm.Exp), func(axis ir.Axis) bool { return inside[axis.Size.Name] })
		if decides {
			mark.Exp(stm.Exp)
		}
		return !decides
	}}
	find.Exp(kernel.Exp)
	return unsure
}

func (f *finder) read(e *ir.Index, result ir.Type) {
	t, thread := f.b.Lookup(e.Array).Type, f.space[len(f.space)-1].Index.Name
	dim := slices.IndexFunc(e.Slice, func(d ir.DimIndex) bool {
		step, known := f.values.Stride(d.Start, thread)
		return d.Fixed && known && step*step == 1 && len(f.values.Sources(d.Start)) == 1
	})
	if dim < 0 || !mayBeLong(t.Elem, t.Shape[dim+1:]) || f.inside.Varies(result) {
		return
	}
	// The threads would read too little of an array that they all index alike.
	if slices.ContainsFunc(e.Slice[:dim], func(d ir.DimIndex) bool { return d.Fixed && !f.inside[d.Start.Name] }) {
		return
	}
	along := f.values.Sources(ir.Starts(e.Slice[dim+1:])...)
	isLoop := func(index ir.Name) bool { return !slices.Contains(ir.Indices(f.space), ir.Var(index)) }
	if slices.Contains(along, thread) || !result.IsArray() && !slices.ContainsFunc(along, isLoop) {
		return
	}
	count, sources := slices.Clone(result.Shape), f.values.Sources(ir.Starts(e.Slice)...)
	for _, source := range sources {
		limit, known := f.limits[source]
		if count = append(count, limit); !known {
			return
		}
	}
	i := slices.IndexFunc(f.walks, func(w *walk) bool { return w.array == e.Array && w.dim == dim })
	if i < 0 {
		i, f.walks = len(f.walks), append(f.walks, &walk{array: e.Array, dim: dim, count: count})
	}
	f.walks[i].reads = append(f.walks[i].reads, e)
	repeats := ir.Sizes(list.Filter(f.around, func(axis ir.Axis) bool { return !slices.Contains(sources, axis.Index.Name) }))
	if !f.unsure[e] && len(repeats) > len(f.walks[i].repeats) {
		f.walks[i].repeats = repeats
	}
	f.walks[i].isSure = f.walks[i].isSure || !f.unsure[e]
}
