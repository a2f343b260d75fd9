package lanes

import (
	"unsafe"

	"github.com/futhgo/futhgo/ir/prim"
)

// A shape says how a register differs between lanes.
type shape uint8

const (
	uniform shape = 0
	// A linear register holds integers that grow by its stride from lane to lane, and wrap.
	linear shape = 1
	// A varying one has its values only in its vector.
	varying shape = 2
	// filled is added to either of the first two once the vector has the values too.
	filled shape = 4
)

// A vector has an element of some type for each lane. It is a cache line longer than that needs,
// so that those of narrow types do not crowd into a few sets of the cache.
type vector [Width + 8]uint64

type (
	unsigned interface {
		uint8 | uint16 | uint32 | uint64
	}
	integer interface {
		unsigned | int8 | int16 | int32 | int64
	}
	float  interface{ float32 | float64 }
	number interface{ integer | float }
)

func elements[T number](v *vector) *[Width]T { return (*[Width]T)(unsafe.Pointer(v)) }

// get returns the bits of a lane, for elements of some size.
func (v *vector) get(lane, size int) uint64 {
	switch size {
	case 1:
		return uint64(elements[uint8](v)[lane])
	case 2:
		return uint64(elements[uint16](v)[lane])
	case 4:
		return uint64(elements[uint32](v)[lane])
	}
	return v[lane]
}

func (v *vector) set(lane, size int, bits uint64) {
	switch size {
	case 1:
		elements[uint8](v)[lane] = uint8(bits)
	case 2:
		elements[uint16](v)[lane] = uint16(bits)
	case 4:
		elements[uint32](v)[lane] = uint32(bits)
	default:
		v[lane] = bits
	}
}

// fill gives lane i the value first+i*stride.
func (v *vector) fill(size int, first, stride uint64) {
	switch {
	case stride == 0:
		word := first * [...]uint64{1: 0x0101010101010101, 2: 0x0001000100010001, 4: 0x0000000100000001, 8: 1}[size]
		for words := v[:Width/8*size]; len(words) >= 8; words = words[8:] {
			words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7] = word, word, word, word, word, word, word, word
		}
	case size == 1:
		ramp(v, uint8(first), uint8(stride))
	case size == 2:
		ramp(v, uint16(first), uint16(stride))
	case size == 4:
		ramp(v, uint32(first), uint32(stride))
	default:
		ramp(v, first, stride)
	}
}

func ramp[T unsigned](v *vector, x, stride T) {
	to := quads[T](v)
	for i := range to {
		to[i], x = quad[T]{x, x + stride, x + 2*stride, x + 3*stride}, x+4*stride
	}
}

// take copies some lanes from another vector.
func (v *vector) take(from *vector, size int, lanes []uint8) {
	switch size {
	case 1:
		take(elements[uint8](v), elements[uint8](from), lanes)
	case 2:
		take(elements[uint16](v), elements[uint16](from), lanes)
	case 4:
		take(elements[uint32](v), elements[uint32](from), lanes)
	default:
		take(elements[uint64](v), elements[uint64](from), lanes)
	}
}

func take[T unsigned](to, from *[Width]T, lanes []uint8) {
	for _, lane := range lanes {
		to[lane%Width] = from[lane%Width]
	}
}

// ones has all the bits of a type.
func ones(t prim.Type) uint64 { return ^uint64(0) >> ((64 - t.Bits()) & 63) }

func (g *Group) isUniform(register int32) bool { return g.shapes[register]&^filled == uniform }

// stride is for a register that is not varying.
func (g *Group) stride(register int32) uint64 {
	return g.strides[register] & -uint64(g.shapes[register]&linear)
}

// lane returns the bits that a register of some type has in one lane.
func (g *Group) lane(register int32, t prim.Type, lane int) uint64 {
	switch g.shapes[register] &^ filled {
	case uniform:
		return g.scalars[register]
	case linear:
		return (g.scalars[register] + uint64(lane)*g.strides[register]) & ones(t)
	}
	return g.vectors[register].get(lane, t.Size())
}

// vector returns the values that a register of some type has in all lanes.
func (g *Group) vector(register int32, t prim.Type) *vector {
	if g.shapes[register] <= linear {
		g.fill(register, t)
	}
	return &g.vectors[register]
}

func (g *Group) fill(register int32, t prim.Type) {
	g.vectors[register].fill(t.Size(), g.scalars[register], g.stride(register))
	g.shapes[register] |= filled
}

// isPartial reports whether a step must keep what its result's register has in lanes that are not active.
func (g *Group) isPartial(s *step) bool { return s.liveUntil >= g.wakeAt }

// result returns the vector in which a step is to write the active lanes. The step must have got
// its operands already, as one may be the same register.
func (g *Group) result(s *step) *vector {
	if g.isPartial(s) {
		g.vector(s.To, s.Result)
	}
	g.shapes[s.To] = varying
	return &g.vectors[s.To]
}

// setVector makes the active lanes of a vector the result of a step.
func (g *Group) setVector(s *step, from *vector) {
	switch to, size := g.result(s), s.Result.Size(); {
	case !g.isPartial(s):
		copy(to[:Width/8*size], from[:])
	case !g.active.hasGaps():
		bytes := func(v *vector) []byte {
			return (*[unsafe.Sizeof(*v)]byte)(unsafe.Pointer(v))[g.active.first*size : (g.active.last+1)*size]
		}
		copy(bytes(to), bytes(from))
	default:
		to.take(from, size, g.active.lanes())
	}
}

func (g *Group) setUniform(s *step, bits uint64) {
	if g.isPartial(s) {
		g.setInActiveLanes(s, bits, 0)
	} else {
		g.scalars[s.To], g.shapes[s.To] = bits, uniform
	}
}

// setLinear takes the value of lane 0 and the stride, either with any bits beyond the type's.
func (g *Group) setLinear(s *step, first, stride uint64) {
	mask := ones(s.Result)
	switch first, stride = first&mask, stride&mask; {
	case g.isPartial(s):
		g.setInActiveLanes(s, first, stride)
	case stride == 0:
		g.scalars[s.To], g.shapes[s.To] = first, uniform
	default:
		g.scalars[s.To], g.strides[s.To], g.shapes[s.To] = first, stride, linear
	}
}

func (g *Group) setInActiveLanes(s *step, first, stride uint64) {
	switch lane := g.active.first; {
	case g.shapes[s.To] != varying && g.scalars[s.To] == first && g.stride(s.To) == stride:
	case lane == g.active.last:
		g.result(s).set(lane, s.Result.Size(), first+uint64(lane)*stride)
	default:
		g.scratch.fill(s.Result.Size(), first, stride)
		g.setVector(s, &g.scratch)
	}
}
