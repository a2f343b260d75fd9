package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
)

// step is an evaluated typed.Step: some subscripts or, if there are none, a field.
type step struct {
	subscripts []subscript
	field      int
}

// update evaluates `a with path = v`.
func (f *function) update(e *typed.Update, env *frame) value {
	var target value
	if !f.targetComesLast(e, env) {
		target = f.eval(e.Target, env)
	}
	t, path := e.Target.Info().Type, make([]step, len(e.Path))
	for i, s := range e.Path {
		if s.Field == "" {
			path[i].subscripts = f.subscripts(s.Subscripts, env)
			continue
		}
		for array, ok := t.(*typed.Array); ok; array, ok = t.(*typed.Array) {
			t = array.Elem
		}
		record := t.(*typed.Record)
		path[i].field = record.Index(s.Field)
		t = record.Fields[path[i].field].Type
	}
	v := f.eval(e.Value, env)
	if slices.ContainsFunc(e.Path, isIndexed) {
		v = f.padded(v, f.resolve(e.Value.Info().Type, env))
	}
	if target == nil {
		target = f.eval(e.Target, env)
	}
	return f.updated(target, nil, path, v)
}

// updated puts v at the end of a path that starts in target[subscripts]. Since an array of
// records is a record of arrays, a[i].f[j] is a.f[i, j]: the fields choose leaves, and the
// subscripts join. Those after a slice count within it, so a copy of the slice takes them.
func (f *function) updated(target value, subscripts []subscript, path []step, v value) value {
	switch {
	case len(path) == 0 && len(subscripts) == 0:
		return v
	case len(path) == 0:
		return f.write(target, subscripts, v)
	case slices.ContainsFunc(subscripts, func(s subscript) bool { return !present(s.index) }):
		return f.write(target, subscripts, f.updated(f.copy(f.selected(target, subscripts), false), nil, path, v))
	case len(path[0].subscripts) > 0:
		return f.updated(target, slices.Concat(subscripts, path[0].subscripts), path[1:], v)
	}
	fields := slices.Clone(target.(tuple))
	fields[path[0].field] = f.updated(fields[path[0].field], subscripts, path[1:], v)
	return fields
}

func isIndexed(step typed.Step) bool { return step.Field == "" }

// targetComesLast holds for `a with [i] = a[j] with [j] = a[i]`, whose second value is read
// from the old array, unless the target computes a size that the value may need.
func (f *function) targetComesLast(e *typed.Update, env *frame) bool {
	if _, chained := e.Target.(*typed.Update); !chained || !slices.ContainsFunc(e.Path, isIndexed) {
		return false
	}
	for _, l := range f.resolve(e.Value.Info().Type, env).leaves() {
		if slices.ContainsFunc(l.dims, func(dim *size) bool { return dim.exp != nil && !f.decided(dim) }) {
			return false
		}
	}
	return true
}

func (f *function) write(array value, subscripts []subscript, v value) value {
	slice, inBounds := f.slice(subscripts, f.dims(firstAtom(array)))
	sliced := slices.ContainsFunc(slice, func(dim ir.DimIndex) bool { return !dim.Fixed })
	dests, values := atoms(array), atoms(v)
	for i, dest := range dests {
		t := f.b.TypeOf(dest)
		want, have := ir.SliceType(t, slice).Shape, f.dims(values[i])
		var fits []ir.Name
		if sliced {
			outer := f.certs
			f.certs = slices.Concat(outer, inBounds) // a bad slice is the better complaint
			fits = f.checkShape(f.sameSizes(have, want), have, shapeText(len(want))+t.Elem.String(), want)
			f.certs = outer
		}
		written := f.conform(values[i], want, fits...)
		dests[i] = f.let(t, &ir.Update{Array: dest.Name, Slice: slice, Value: written}, slices.Concat(inBounds, fits)...)
	}
	return withAtoms(array, dests)
}
