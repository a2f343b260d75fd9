package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A sum is a tag and a slot for each leaf of each payload. The arrays of the constructors
// that a value does not have must cost nothing, however large their type says they are. So
// the slot of an array has one more dimension in front, its presence, which is 0 or 1:
//
//	#some xs : opt ([n]i32)    is    tag 1, [1][n]i32, a view of xs
//	#none    : opt ([n]i32)    is    tag 0, [0][n]i32, which has no elements
//
// The type of an absent array may have a negative size, and its slot then has zero.
//
// The rows of an array all have one shape. So a sum is padded on its way into one: each absent
// array becomes zeros, and the presence is the constant 1.

// sumLayout flattens a sum. Slot zero is the tag. Constructors share scalar
// slots of the same type, and never arrays, since whether their sizes agree may
// differ between two views of one type. An unused scalar is zero.
type sumLayout struct {
	slots  []leafShape
	places [][]int // for each constructor, the slot of each leaf of its payload
}

func (s *shape) layout() sumLayout {
	layout := sumLayout{slots: []leafShape{{elem: prim.U8}}, places: make([][]int, len(s.parts))}
	var scalars [prim.F64 + 1][]int
	for c, payload := range s.parts {
		var taken [prim.F64 + 1]int
		for _, l := range payload.leaves() {
			slot := len(layout.slots)
			if len(l.dims) == 0 {
				if taken[l.elem] == len(scalars[l.elem]) {
					scalars[l.elem] = append(scalars[l.elem], slot)
				}
				slot = scalars[l.elem][taken[l.elem]]
				taken[l.elem]++
			}
			if slot == len(layout.slots) {
				layout.slots = append(layout.slots, l.asSlot())
			}
			layout.places[c] = append(layout.places[c], slot)
		}
	}
	return layout
}

// isOptional reports whether the leaf is an array that may be absent.
func (l leafShape) isOptional() bool { return len(l.dims) > 0 && l.dims[0].presence }

// needsPresence reports whether the slot for a leaf of a payload has one dimension more.
// The array of a sum inside the payload has its presence already.
func (l leafShape) needsPresence() bool { return len(l.dims) > 0 && !l.isOptional() }

func (l leafShape) asSlot() leafShape {
	if !l.needsPresence() {
		return l
	}
	slot := leafShape{l.elem, []*size{{presence: true}}}
	for _, dim := range l.dims {
		slot.dims = append(slot.dims, dim.clamped())
	}
	return slot
}

// inArrays returns the leaf of an array, with the outer sizes, whose elements have this leaf.
func (l leafShape) inArrays(outer []*size) leafShape {
	dims := slices.Concat(outer, l.dims)
	if len(outer) > 0 && l.isOptional() {
		dims[len(outer)] = &size{presence: true, atom: ir.Int(1)}
	}
	return leafShape{l.elem, dims}
}

// withoutPresence returns those of a leaf's sizes, or of their atoms, that the outside world sees.
func withoutPresence[T any](l leafShape, dims []T) (visible []T) {
	for d, dim := range dims {
		if !l.dims[d].presence {
			visible = append(visible, dim)
		}
	}
	return visible
}

// slotsOf takes the slots of constructor c out of v, a sum of this shape, in the form of its payload.
func (s *shape) slotsOf(v value, c int) tuple {
	if known, ok := v.(*variant); ok {
		return known.payload
	}
	var list []ir.Atom
	for _, slot := range s.layout().places[c] {
		list = append(list, atomOf(v.(tuple)[slot]))
	}
	return s.parts[c].from(list).(tuple)
}

// payload takes the payload out of v, a sum of the shape s that is known to have constructor c.
func (f *function) payload(s *shape, v value, c int) tuple {
	slots := s.slotsOf(v, c)
	if _, known := v.(*variant); known {
		return slots
	}
	list := atoms(slots)
	for i, l := range s.parts[c].leaves() {
		if l.needsPresence() {
			list[i] = f.view(list[i], []ir.DimIndex{ir.At(ir.Int(0))})
		}
	}
	return withAtoms(slots, list).(tuple)
}

func (f *function) construct(e *typed.Construct, env *frame) value {
	index := e.Type.(*typed.Sum).Index(e.Name)
	payload := make(tuple, len(e.Payload))
	for i, part := range e.Payload {
		payload[i] = f.eval(part, env)
	}
	s := f.resolve(e.Type, env)
	if s.hasFunction() {
		return &variant{index, payload}
	}
	layout, leaves := s.layout(), s.parts[index].leaves()
	slots := make(tuple, len(layout.slots))
	slots[0] = leaf(ir.Const(prim.IntValue(layout.slots[0].elem, int64(index))))
	for i, a := range atoms(payload) {
		if leaves[i].needsPresence() {
			a = f.conform(a, f.outer(a, 0, ir.Int(1)))
		}
		slots[layout.places[index][i]] = leaf(a)
	}
	for i, slot := range layout.slots {
		if slots[i] == nil {
			slots[i] = leaf(f.absent(slot))
		}
	}
	return slots
}

// absent fills the slot of another constructor. An array is padded at once where that costs
// little or will be done anyway, since a presence that varies makes a nest irregular.
func (f *function) absent(slot leafShape) ir.Atom {
	dims := f.forceAll(slot.dims)
	if len(dims) == 0 {
		return f.zeros(slot.elem, nil)
	}
	if isTiny(dims[1:]) || slices.ContainsFunc(f.paddedRows, func(row leafShape) bool { return f.haveSameSizes(row, slot) }) {
		dims[0] = ir.Int(1)
		return f.zeros(slot.elem, dims)
	}
	return f.make(slot.elem, dims, &ir.Scratch{})
}

// maxTiny is the most elements of an array whose zeros cost no more than a few scalars.
const maxTiny = 64

func isTiny(dims []ir.Atom) bool {
	count := int64(1)
	for _, dim := range dims {
		n, constant := dim.Int()
		if count *= min(n, maxTiny+1); !constant || count > maxTiny {
			return false
		}
	}
	return true
}

// haveSameSizes reports whether two optional leaves plainly have one shape once they are padded.
func (f *function) haveSameSizes(a, b leafShape) bool {
	return a.isOptional() && slices.EqualFunc(a.dims[1:], b.dims[1:], func(s, t *size) bool {
		x, knowsX := f.peek(s.unclamped())
		y, knowsY := f.peek(t.unclamped())
		return knowsX && knowsY && x == y
	})
}

// padded returns v, of the shape s, with zeros in the place of each absent array.
func (f *function) padded(v value, s *shape) value {
	if !s.hasSum || !f.hasArray(v) {
		return v
	}
	list := atoms(v)
	for i, l := range s.leaves() {
		if slot := list[i]; l.isOptional() {
			dims := f.outer(slot, 1, ir.Int(1))
			list[i] = atomOf(f.branch(f.op(prim.Eq, f.dims(slot)[0], ir.Int(1)), nil, nil,
				func() value { return leaf(f.conform(slot, dims)) },
				func() value { return leaf(f.zeros(l.elem, dims)) }))
		}
	}
	return withAtoms(v, list)
}

// applyPadded applies a function, and pads its result, which has the shape s.
func (f *function) applyPadded(s *shape, fun value, args ...value) value {
	if s.hasSum {
		defer func(outer []leafShape) { f.paddedRows = outer }(f.paddedRows)
		f.paddedRows = s.leaves()
	}
	return f.padded(f.apply(fun, args...), s)
}

// comparable returns a and b, of the shape s, without the arrays that either lacks. The tags
// decide about those.
func (f *function) comparable(a, b value, s *shape) (_, _ value) {
	if !s.hasSum {
		return a, b
	}
	xs, ys := atoms(a), atoms(b)
	for i, l := range s.leaves() {
		if l.isOptional() && f.dims(xs[i])[0] != f.dims(ys[i])[0] {
			both := f.op(prim.Min, f.dims(xs[i])[0], f.dims(ys[i])[0])
			f.fact(both).natural = true
			slice := []ir.DimIndex{ir.Span(ir.Int(0), both, ir.Int(1))}
			xs[i], ys[i] = f.view(xs[i], slice), f.view(ys[i], slice)
		}
	}
	return withAtoms(a, xs), withAtoms(b, ys)
}
