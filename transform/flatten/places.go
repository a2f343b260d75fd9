package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// place says where the arrays of all points are: each row-major, from its own
// offset in one vector of the host.
//
// Two vectors share memory only if the source's arrays do. So the flat code may
// consume a vector wherever the source consumes an array of the same space.
type place struct {
	data, offset ir.Atom
	// owner is the index of the space whose points each have a part to themselves,
	// if there is one.
	owner ir.Name
	// compact is set if those parts are in order, and the vector holds nothing else.
	compact bool
	// layout, if known, has the offsets of the parts.
	layout *segments
	// loan is set while the vector must be given back; see inplace.go. That comes after the
	// checks, which are those of the views that lead here.
	loan   *loan
	checks []ir.Name
}

// updated returns the place after an update that has made this vector of it.
func (at place) updated(data ir.Atom) place {
	if at.data = data; at.loan != nil {
		at.loan.data = data
	}
	return at
}

// hold is how much a place must be a space's own.
type hold int

const (
	// lean will do for reading, and its vector is no longer than the arrays together.
	lean hold = iota - 1
	// shared will do for reading.
	shared
	// owned may be updated in place.
	owned
	// compact is owned, and may be copied in bulk.
	compact
)

func (f *flattener) holdFor(p ir.Param) hold {
	if p.Type.IsArray() && f.classes().Consumed(p.Name) {
		return owned
	}
	return shared
}

// flat views an array of the host as a vector.
func (f *flattener) flat(array ir.Atom) ir.Atom {
	if shape := f.b.TypeOf(array).Shape; len(shape) > 1 {
		return f.b.Reshape(array, []ir.Atom{f.count(shape)})
	}
	return array
}

// settle records the compact place of p, which has its recipe.
func (f *flattener) settle(p ir.Param, s *space, data ir.Atom, offset func() ir.Atom) {
	f.places[p.Name] = place{data: data, offset: f.derive(offset), owner: s.index, compact: true}
}

// view defines the array p by its place.
func (f *flattener) view(p ir.Param, at place) {
	f.places[p.Name] = at
	f.define(p, func() ir.Atom { return f.rowMajor(at.data, at.offset, p.Type) })
}

// rowMajor emits a view of a vector, from an offset on, as an array of this type.
func (f *flattener) rowMajor(vector, offset ir.Atom, t ir.Type) ir.Atom {
	if t.Rank() == 1 {
		return f.b.Index(vector, ir.Span(offset, t.Shape[0], ir.Int(1)))
	}
	strides := make([]ir.Atom, t.Rank())
	for d := range strides {
		strides[d] = f.b.Poly(ir.Product(t.Shape[d+1:]...))
	}
	return f.b.Let("", t, &ir.FlatIndex{Array: vector.Name, Offset: offset, Strides: strides})
}

// laidOut is the place of data that follows these segments.
func (f *flattener) laidOut(g *segments, data ir.Atom) place {
	offset := f.derive(func() ir.Atom { return f.start(g, ir.Var(g.of.index)) })
	return place{data: data, offset: offset, owner: g.of.index, compact: true, layout: g}
}

// build makes an array of this shape for each point of s, with a thread for each element.
func (f *flattener) build(s *space, shape []ir.Atom, element func(indices []ir.Atom) ir.Atom) place {
	g := f.layout(s, shape)
	inner, position := f.elements(s, g)
	return f.laidOut(g, f.column(inner, func() ir.Atom { return element(f.b.Unravel(position, shape)) }))
}

func (f *flattener) copyOf(s *space, array ir.Atom) place {
	return f.build(s, f.b.TypeOf(array).Shape, func(indices []ir.Atom) ir.Atom { return f.b.At(array, indices...) })
}

// placed returns the place of an array, or of a copy if that is not held so.
func (f *flattener) placed(s *space, array ir.Atom, h hold) place {
	if h == lean {
		return f.leanPlace(s, array)
	}
	if at, ok := f.placeOf(array.Name); ok && (h == shared || at.owner == s.index && at.loan == nil && (h == owned || at.compact)) {
		return at
	}
	return f.copyOf(s, array)
}

// leanPlace copies the arrays only if that makes a shorter vector. They may be a small part
// of theirs, or views that overlap.
func (f *flattener) leanPlace(s *space, array ir.Atom) place {
	at, ok := f.placeOf(array.Name)
	if !ok || at.owner == s.index {
		return f.placed(s, array, compact)
	}
	params := []ir.Param{f.b.Lookup(array.Name)}
	holding := func(h hold) func() []ir.Atom {
		return func() []ir.Atom { return f.pack(s.again(), params, []ir.Atom{array}, always(h)) }
	}
	shorter := f.b.Apply(prim.Lt, f.measure(s, params[0].Type.Shape).total, f.length(at.data))
	packed := f.hostBranch(s.size, params, shorter, holding(compact), holding(shared))
	at = place{data: packed[1], offset: f.derive(func() ir.Atom { return f.b.At(packed[2], ir.Var(s.index)) })}
	s.remember(at.offset, packed[2])
	return at
}

// updatable is placed for an update that leaves every part where it is. A vector on loan will do.
func (f *flattener) updatable(s *space, array ir.Atom) place {
	if at, ok := f.placeOf(array.Name); ok && at.owner == s.index && (at.loan == nil || at.loan.to == s) {
		return at
	}
	return f.copyOf(s, array)
}

// placeOf finds where an array is, if its elements are next to each other.
func (f *flattener) placeOf(array ir.Name) (at place, ok bool) {
	if at, ok = f.places[array]; ok {
		return at, true
	}
	r := f.RecipeOf(array)
	if r == nil {
		return place{data: f.flat(ir.Var(array)), offset: ir.Int(0)}, true
	}
	stm := r.Stms[0]
	var whole ir.Name
	var starts []ir.Atom
	switch e := stm.Exp.(type) { // partial
	case *ir.Identity, *ir.Opaque, *ir.Trace, *ir.Reshape:
		whole = ir.SourceOf(e, 0)
	case *ir.Index:
		for i, d := range e.Slice {
			if starts = append(starts, d.Start); !d.Fixed && (i < len(e.Slice)-1 || !d.Stride.Is(1)) {
				return at, false
			}
		}
		whole = e.Array
	default:
		return at, false
	}
	if at, ok = f.placeOf(whole); ok {
		f.at(stm, func() {
			offset := at.offset
			at.offset = f.derive(func() ir.Atom { return f.ravel(offset, starts, f.b.Lookup(whole).Type.Shape) })
		})
		if at.checks = slices.Concat(at.checks, stm.Certs); len(starts) > 0 {
			if at.compact, at.layout = false, nil; at.loan != nil {
				at.owner = 0
			}
		}
	}
	return at, ok
}

// A bundle carries values of all points through a branch, loop or call of the
// host. It has a column for each scalar, and for each array the size of a vector,
// that vector, and a column of offsets.
type bundle []ir.Atom

// carriers declares the binders of a bundle for n points.
func (f *flattener) carriers(n ir.Atom, params []ir.Param) (binders []ir.Param) {
	for _, p := range params {
		if p.Type.IsArray() {
			size := f.b.Param("", i64)
			binders = append(binders, size, f.b.Param(p.Hint, ir.ArrayOf(ir.Scalar(p.Type.Elem), size.Atom())), f.b.Param("offsets", ir.ArrayOf(i64, n)))
		} else {
			binders = append(binders, f.b.Param(p.Hint, ir.ArrayOf(p.Type, n)))
		}
	}
	return binders
}

// carriersLike also declares binders for the vectors at the end of a bundle.
func (f *flattener) carriersLike(n ir.Atom, params []ir.Param, packed bundle) []ir.Param {
	return append(f.carriers(n, params), f.b.Like(packed.tail(params))...)
}

// tail returns what follows the values for params: the vectors of the arrays that stay.
func (packed bundle) tail(params []ir.Param) []ir.Atom {
	for _, p := range params {
		if packed = packed[1:]; p.Type.IsArray() {
			packed = packed[2:]
		}
	}
	return packed
}

// each visits the parts of a bundle. A scalar has no data.
func (packed bundle) each(params []ir.Param, visit func(i int, data, column ir.Atom)) {
	for i, p := range params {
		if p.Type.IsArray() {
			visit(i, packed[1], packed[2])
			packed = packed[3:]
		} else {
			visit(i, ir.Atom{}, packed[0])
			packed = packed[1:]
		}
	}
}

func (f *flattener) length(array ir.Atom) ir.Atom { return f.b.TypeOf(array).Shape[0] }

func (f *flattener) with(packed bundle, data, column ir.Atom) bundle {
	if data.IsVar() {
		return append(packed, f.length(data), data, column)
	}
	return append(packed, column)
}

// pack bundles the values that are passed to params. Nothing else of what is
// pending in s is needed afterwards.
func (f *flattener) pack(s *space, params []ir.Param, values []ir.Atom, holdFor func(ir.Param) hold) bundle {
	data, scalars := f.located(s, params, values, holdFor)
	return f.bundleOf(data, f.columns(s, ir.Just(scalars...)))
}

// passed is pack for the arguments of a call, whose columns need not be fresh.
func (f *flattener) passed(s *space, params []ir.Param, values []ir.Atom, holdFor func(ir.Param) hold) bundle {
	data, scalars := f.located(s, params, values, holdFor)
	return f.bundleOf(data, f.columnsOf(s, scalars...))
}

// located returns the vector of each array, and the values with an offset for each array.
func (f *flattener) located(s *space, params []ir.Param, values []ir.Atom, holdFor func(ir.Param) hold) (data, scalars []ir.Atom) {
	data, scalars = make([]ir.Atom, len(values)), slices.Clone(values)
	for i, value := range values {
		if params[i].Type.IsArray() {
			f.flush(s, values)
			at := f.placed(s, value, holdFor(params[i]))
			data[i], scalars[i] = at.data, at.offset
		}
	}
	return data, scalars
}

func (f *flattener) bundleOf(data, columns []ir.Atom) (packed bundle) {
	for i, column := range columns {
		packed = f.with(packed, data[i], column)
	}
	return packed
}

// unpack defines params by a bundle over s.
func (f *flattener) unpack(s *space, params []ir.Param, packed bundle, holdFor func(ir.Param) hold) {
	packed.each(params, func(i int, data, column ir.Atom) {
		if !data.IsVar() {
			f.load(s, params[i], column)
			return
		}
		at := place{data: data, offset: f.derive(func() ir.Atom { return f.b.At(column, ir.Var(s.index)) })}
		if s.remember(at.offset, column); holdFor(params[i]) != shared {
			at.owner = s.index
		}
		f.view(params[i], at)
	})
}

func always(h hold) func(ir.Param) hold { return func(ir.Param) hold { return h } }

// gather returns the bundle in which point i of s has the values of point from(i).
func (f *flattener) gather(s *space, params []ir.Param, packed bundle, from func() ir.Atom) (gathered bundle) {
	columns := f.columns(s, func() (values []ir.Atom) {
		at := ir.At(from())
		packed.each(params, func(_ int, _, column ir.Atom) { values = append(values, f.b.Index(column, at)) })
		return values
	})
	packed.each(params, func(i int, data, _ ir.Atom) { gathered = f.with(gathered, data, columns[i]) })
	return gathered
}

// shifted returns a column of offsets into data that is preceded by more.
func (f *flattener) shifted(offsets, by ir.Atom) ir.Atom {
	return f.b.Tabulate(f.length(offsets), func(i ir.Atom) []ir.Atom {
		return []ir.Atom{f.b.Apply(prim.Add, f.b.At(offsets, i), by)}
	})[0]
}

// join returns the bundle for the points of first and then those of second, n in all.
func (f *flattener) join(n ir.Atom, params []ir.Param, first, second bundle) (joined bundle) {
	concat := func(size, x, y ir.Atom) ir.Atom {
		return f.b.Let("", ir.ArrayOf(f.b.TypeOf(x).Row(), size), &ir.Concat{Arrays: []ir.Name{x.Name, y.Name}})
	}
	first.each(params, func(_ int, data, column ir.Atom) {
		if at := len(joined); data.IsVar() && data == second[at+1] {
			joined = f.with(joined, data, concat(n, column, second[at+2]))
		} else if data.IsVar() {
			both := concat(f.b.Apply(prim.Add, f.length(data), second[at]), data, second[at+1])
			joined = f.with(joined, both, concat(n, column, f.shifted(second[at+2], f.length(data))))
		} else {
			joined = append(joined, concat(n, column, second[at]))
		}
	})
	return joined
}

// part returns the bundle of n of the points.
func (f *flattener) part(params []ir.Param, packed bundle, first, n ir.Atom) (part bundle) {
	packed.each(params, func(_ int, data, column ir.Atom) {
		part = f.with(part, data, f.b.Index(column, ir.Span(first, n, ir.Int(1))))
	})
	return part
}

// blank returns a bundle for n points in which nothing is written.
func (f *flattener) blank(n ir.Atom, params []ir.Param) (packed bundle) {
	for _, p := range params {
		data, value := ir.Atom{}, p.Type
		if p.Type.IsArray() {
			data, value = f.b.Let(p.Hint, ir.ArrayOf(ir.Scalar(p.Type.Elem), ir.Int(0)), &ir.Scratch{}), i64
		}
		packed = f.with(packed, data, f.b.Let(p.Hint, ir.ArrayOf(value, n), &ir.Scratch{}))
	}
	return packed
}
