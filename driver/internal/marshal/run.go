package marshal

import (
	"sync"
	"unsafe"
)

// A run is the places of some values of one node, in row-major order.
type run struct {
	start  unsafe.Pointer
	stride uintptr
	count  int
}

func (r run) at(i int) unsafe.Pointer { return unsafe.Add(r.start, uintptr(i)*r.stride) }

// field is the run of a part of each value.
func (r run) field(part *node) run { return run{unsafe.Add(r.start, part.offset), r.stride, r.count} }

// from is the run of at most count values, from the ith.
func (r run) from(i, count int) run { return run{r.at(i), r.stride, min(count, r.count-i)} }

func (r run) bytes() []byte { return bytesAt(r.start, uintptr(r.count)*r.stride) }

// blockCount is how many records stay in the nearest cache while each of their fields is visited.
func (r run) blockCount() int { return max(16<<10/max(int(r.stride), 1), 1) }

// packed is the run of the scalars in data.
func packed(data []byte, size uintptr) run {
	return run{unsafe.Pointer(unsafe.SliceData(data)), size, len(data) / int(size)}
}

// copyScalars copies the scalars of one run to another that is as long.
func copyScalars(to, from run, size uintptr) {
	switch size {
	case 1:
		copyEach[uint8](to, from)
	case 2:
		copyEach[uint16](to, from)
	case 4:
		copyEach[uint32](to, from)
	default:
		copyEach[uint64](to, from)
	}
}

// copyEach is unrolled by hand, which Go's compiler does not do.
func copyEach[T any](to, from run) {
	target, origin, t, o, left := to.start, from.start, to.stride, from.stride, to.count
	for ; left > 4; left -= 4 { // the last round is left over, so that no pointer passes the end
		*(*T)(target) = *(*T)(origin)
		*(*T)(unsafe.Add(target, t)) = *(*T)(unsafe.Add(origin, o))
		target, origin = unsafe.Add(target, 2*t), unsafe.Add(origin, 2*o)
		*(*T)(target) = *(*T)(origin)
		*(*T)(unsafe.Add(target, t)) = *(*T)(unsafe.Add(origin, o))
		target, origin = unsafe.Add(target, 2*t), unsafe.Add(origin, 2*o)
	}
	for i := range uintptr(left) {
		*(*T)(unsafe.Add(target, i*t)) = *(*T)(unsafe.Add(origin, i*o))
	}
}

// pieceBytes is how much of a leaf is transferred at a time, unless it is contiguous in Go.
// A piece stays in the processor's cache, and takes longer to copy than to ask a driver for.
const pieceBytes = 1 << 20

var pieces = sync.Pool{New: func() any { return new([pieceBytes]byte) }}

// newPiece returns an empty buffer for a leaf of so many bytes, for freePiece to take back.
func newPiece(leafBytes int64) []byte {
	if leafBytes <= pieceBytes/64 {
		return make([]byte, 0, leafBytes)
	}
	return pieces.Get().(*[pieceBytes]byte)[:0]
}

func freePiece(piece []byte) {
	if cap(piece) == pieceBytes {
		pieces.Put((*[pieceBytes]byte)(piece[:pieceBytes]))
	}
}

func bytesAt(p unsafe.Pointer, count uintptr) []byte { return unsafe.Slice((*byte)(p), count) }

// Bytes returns the memory of a slice of scalars.
func Bytes[E any](elements []E) []byte {
	var element E
	return bytesAt(unsafe.Pointer(unsafe.SliceData(elements)), uintptr(len(elements))*unsafe.Sizeof(element))
}
