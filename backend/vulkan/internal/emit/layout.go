package emit

import (
	"encoding/binary"

	"github.com/futhgo/futhgo/ir/imp"
)

const (
	// PushBytes is the room for push constants that every device has.
	PushBytes = 128
	// FirstGroupOffset is where a u32 push constant numbers the dispatch's first group.
	FirstGroupOffset = 0
	// RowGroups is the length of a row, in a dispatch of several rows of groups.
	RowGroups = 1 << 15

	// spillAddressOffset holds the address of the arguments that do not fit, if any.
	spillAddressOffset = PushBytes - 8
)

// Layout places a kernel's arguments: in the push constants while they fit, and
// then in a buffer. A parameter that the kernel does not use has no place.
type Layout struct {
	slots []slot
	// PushedBytes and SpilledBytes are the sizes of the two parts.
	PushedBytes, SpilledBytes int
}

// slot is the place of one argument, which takes 4 or 8 bytes.
type slot struct {
	param, offset, bytes int
	spilled              bool
}

func layoutOf(kernel *imp.Kernel) Layout {
	used := map[imp.Name]bool{}
	(&imp.Walker{OnUse: func(name imp.Name) { used[name] = true }}).StmtList(kernel.Body)
	// The narrow arguments go first, so that there is at most one gap.
	var slots []slot
	for _, bytes := range []int{4, 8} {
		for i, param := range kernel.Params {
			if wide := param.Space == imp.Device || param.Type.Size() == 8; used[param.Name] && wide == (bytes == 8) {
				slots = append(slots, slot{param: i, bytes: bytes})
			}
		}
	}
	layout := place(slots, PushBytes)
	if layout.SpilledBytes > 0 {
		layout = place(slots, spillAddressOffset)
		layout.PushedBytes = PushBytes
	}
	return layout
}

// PlainLayout is that of so many arguments of 4 bytes and then so many of 8, which
// all fit in the push constants.
func PlainLayout(narrow, wide int) Layout {
	slots := make([]slot, narrow+wide)
	for i := range slots {
		slots[i] = slot{param: i, bytes: 8}
		if i < narrow {
			slots[i].bytes = 4
		}
	}
	return place(slots, PushBytes)
}

func place(slots []slot, room int) Layout {
	layout := Layout{PushedBytes: FirstGroupOffset + 4}
	for _, s := range slots {
		aligned := func(offset int) int { return (offset + s.bytes - 1) &^ (s.bytes - 1) }
		end := &layout.PushedBytes
		if s.spilled = aligned(*end)+s.bytes > room; s.spilled {
			end = &layout.SpilledBytes
		}
		s.offset = aligned(*end)
		*end = s.offset + s.bytes
		layout.slots = append(layout.slots, s)
	}
	return layout
}

// Encode writes the arguments, whose bits it asks for by parameter index, to the
// push constants and to spill, which the device sees at spillAddress.
func (l Layout) Encode(pushed *[PushBytes]byte, spill []byte, spillAddress uint64, bits func(param int) uint64) {
	if l.SpilledBytes > 0 {
		binary.LittleEndian.PutUint64(pushed[spillAddressOffset:], spillAddress)
	}
	for _, s := range l.slots {
		to := pushed[:]
		if s.spilled {
			to = spill
		}
		if s.bytes == 8 {
			binary.LittleEndian.PutUint64(to[s.offset:], bits(s.param))
		} else {
			binary.LittleEndian.PutUint32(to[s.offset:], uint32(bits(s.param)))
		}
	}
}
