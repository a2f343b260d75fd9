package lanes

import (
	"fmt"
	"unsafe"

	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/prim"
)

// Threads may race for an element, as in a scatter with equal indices, and any of them may win. So the functions
// that touch blocks are hidden from the race detector, which would otherwise fail the tests of a user's package.

// A block is memory that a variable can point to.
type block struct {
	memory []byte
	// copies is zero unless each thread has its own. They are interleaved: element i of a lane is at i*copies+lane.
	copies int64
}

// blockType is that of a register that holds an index into a Group's blocks.
const blockType = prim.U32

// OutOfBounds is an access that code without bounds checks would have made outside a block.
type OutOfBounds struct{ index, length int64 }

func (e *OutOfBounds) Error() string {
	return fmt.Sprintf("unsafe code accesses element %d of a block of memory that has %d", e.index, e.length)
}

// A view is a block as elements of some type. Element i of a lane is at i*scale+lane*own.
type view[T unsigned] struct {
	all        []T
	scale, own int64
}

func viewOf[T unsigned](b *block) view[T] {
	all := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b.memory))), uintptr(len(b.memory))/unsafe.Sizeof(T(0)))
	return view[T]{all, max(b.copies, 1), min(b.copies, 1)}
}

func (v view[T]) at(index int64, lane int) *T {
	at := index*v.scale + int64(lane)*v.own
	// The first test keeps the product from having overflowed.
	if uint64(index) >= uint64(len(v.all)) || uint64(at) >= uint64(len(v.all)) {
		panic(&OutOfBounds{index, int64(len(v.all)) / v.scale})
	}
	return &v.all[at]
}

// element returns what a step accesses in one lane.
func element[T unsigned](g *Group, s *step, lane int) *T {
	index := g.lane(s.Y, s.From, lane)
	if s.From == prim.I32 {
		index = uint64(int32(index))
	}
	return viewOf[T](&g.blocks[g.lane(s.X, blockType, lane)]).at(int64(index), lane)
}

// accessors are a load and a store for one size of element and one type of index.
type accessors struct{ load, store func(*Group, *step) }

type index interface{ int32 | uint32 | int64 }

func accessorsFor(in bytecode.Instruction) accessors {
	switch in.From {
	case prim.I32:
		return accessorsBy[int32](in.Result)
	case prim.U32:
		return accessorsBy[uint32](in.Result)
	default:
		return accessorsBy[int64](in.Result)
	}
}

func accessorsBy[I index](t prim.Type) accessors {
	switch t.Size() {
	case 1:
		return accessors{load[uint8, I], store[uint8, I]}
	case 2:
		return accessors{load[uint16, I], store[uint16, I]}
	case 4:
		return accessors{load[uint32, I], store[uint32, I]}
	default:
		return accessors{load[uint64, I], store[uint64, I]}
	}
}

// line returns where the first active lane of a step with a linear index is in a view, and the stride from there.
// It is not ok unless all lanes up to the last are in bounds.
func (g *Group) line(s *step, length, scale, own int64) (at, stride int64, ok bool) {
	if g.shapes[s.Y] == varying {
		return 0, 0, false
	}
	e, monotonic := g.ends(s.Y, s.From)
	at, last := e.first*scale+int64(g.active.first)*own, e.last*scale+int64(g.active.last)*own
	inside := max(uint64(e.first), uint64(e.last), uint64(at), uint64(last)) < uint64(length)
	return at, e.stride*scale + own, monotonic && inside
}

//go:norace
func load[T unsigned, I index](g *Group, s *step) {
	first, last := g.active.first, g.active.last
	if !g.isUniform(s.X) && first < last {
		for _, lane := range g.active.lanes() {
			elements[T](&g.scratch)[lane] = *element[T](g, s, int(lane))
		}
		g.setVector(s, &g.scratch)
		return
	}
	v := viewOf[T](&g.blocks[g.lane(s.X, blockType, first)])
	if first == last || g.isUniform(s.Y) && v.own == 0 {
		g.setUniform(s, uint64(*v.at(int64(I(g.lane(s.Y, s.From, first))), first)))
		return
	}
	at, stride, isLine := g.line(s, int64(len(v.all)), v.scale, v.own)
	if !isLine {
		indices := elements[I](g.vector(s.Y, s.From))
		gather(elements[T](g.result(s)), v, indices, g.active.lanes())
		return
	}
	switch to := elements[T](g.result(s)); {
	case g.isPartial(s) && g.active.hasGaps():
		for _, lane := range g.active.lanes() {
			to[lane%Width] = v.all[at+(int64(lane)-int64(first))*stride]
		}
	case stride == 1 && !g.active.hasGaps(): // the race detector does see a copy
		copy(to[first:last+1], v.all[at:])
	default:
		loadStrided(to[first:last+1], v.all, at, stride)
	}
}

//go:norace
//go:noinline
func loadStrided[T unsigned](to, from []T, at, stride int64) {
	for i := range to {
		to[i], at = from[at], at+stride
	}
}

//go:norace
func gather[T unsigned, I index](to *[Width]T, from view[T], indices *[Width]I, lanes []uint8) {
	for _, lane := range lanes {
		to[lane%Width] = *from.at(int64(indices[lane%Width]), int(lane))
	}
}

//go:norace
func store[T unsigned, I index](g *Group, s *step) {
	first, last := g.active.first, g.active.last
	if !g.isUniform(s.X) || first == last {
		for _, lane := range g.active.lanes() {
			*element[T](g, s, int(lane)) = T(g.lane(s.Z, s.Result, int(lane)))
		}
		return
	}
	v, values := viewOf[T](&g.blocks[g.scalars[s.X]]), elements[T](g.vector(s.Z, s.Result))
	switch at, stride, isLine := g.line(s, int64(len(v.all)), v.scale, v.own); {
	case !isLine:
		scatter(v, values, elements[I](g.vector(s.Y, s.From)), g.active.lanes())
	case stride == 1 && !g.active.hasGaps():
		copy(v.all[at:], values[first:last+1])
	default:
		storeStrided(v.all, values, at-int64(first)*stride, stride, g.active.lanes())
	}
}

//go:norace
//go:noinline
func storeStrided[T unsigned](to []T, from *[Width]T, origin, stride int64, lanes []uint8) {
	for _, lane := range lanes {
		to[origin+int64(lane)*stride] = from[lane%Width]
	}
}

//go:norace
func scatter[T unsigned, I index](to view[T], from *[Width]T, indices *[Width]I, lanes []uint8) {
	for _, lane := range lanes {
		*to.at(int64(indices[lane%Width]), int(lane)) = from[lane%Width]
	}
}
