package interp

import (
	"encoding/binary"

	"github.com/futhgo/futhgo/ir/prim"
)

// store is the memory behind arrays.
type store struct {
	// owned is set for a private block of a group, and has each point's own.
	owned map[int64]*store
	data  []byte
	// unwritten has a 1 for each byte of data that is poison, and is nil until one is.
	unwritten []byte
	// blank is set while a new block is known to be all poison.
	blank bool
}

func (s *store) poison() {
	s.unwritten = make([]byte, len(s.data))
	for i := range s.unwritten {
		s.unwritten[i] = 1
	}
}

func (s *store) holds(t prim.Type, element int64) bool {
	size := int64(t.Size())
	return size == 0 || 0 <= element && element < int64(len(s.data))/size
}

func (s *store) get(t prim.Type, element int64) prim.Value {
	size := t.Size()
	at := element * int64(size)
	if s.unwritten != nil && readBits(s.unwritten[at:], size) != 0 {
		return prim.Value{}
	}
	bits := readBits(s.data[at:], size)
	if t == prim.Bool {
		bits = min(bits, 1)
	}
	return prim.Value{Bits: bits, Type: t}
}

func (s *store) set(t prim.Type, element int64, v prim.Value) {
	size := t.Size()
	at := element * int64(size)
	writeBits(s.data[at:], size, v.Bits)
	s.blank = false
	switch {
	case v.Type == 0:
		if s.unwritten == nil {
			s.unwritten = make([]byte, len(s.data))
		}
		writeBits(s.unwritten[at:], size, 0x0101010101010101)
	case s.unwritten != nil:
		writeBits(s.unwritten[at:], size, 0)
	}
}

func readBits(data []byte, size int) uint64 {
	switch size {
	case 8:
		return binary.LittleEndian.Uint64(data)
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	case 1:
		return uint64(data[0])
	}
	return 0
}

func writeBits(data []byte, size int, bits uint64) {
	switch size {
	case 8:
		binary.LittleEndian.PutUint64(data, bits)
	case 4:
		binary.LittleEndian.PutUint32(data, uint32(bits))
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(bits))
	case 1:
		data[0] = byte(bits)
	}
}
