package host

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
)

// A mirror is the host's copy of a range of a block. A trip to the device costs as
// much as moving tens of kilobytes, so without it a sequential loop over an array
// would spend all its time waiting. Stores collect in it until the device next
// uses the block.
type mirror struct {
	start int64
	data  []byte
	// The device has not seen data[dirtyFrom:dirtyTo].
	dirtyFrom, dirtyTo int64
	// misses counts the trips to the device since it last used the block.
	misses int64
}

// A first miss is most often for a lone result, and fetches little. Later ones fetch
// a page each until they have cost as much as the whole block, and then fetch that.
const (
	firstFetchBytes = 256
	pageBytes       = 64 << 10
)

func (m *mirror) holds(offset, bytes int64) bool {
	return m.start <= offset && offset+bytes <= m.start+int64(len(m.data))
}

// forget keeps the memory of a small mirror, so that a steady loop allocates nothing.
func (m *mirror) forget() {
	if cap(m.data) > firstFetchBytes {
		m.data = nil
	}
	*m = mirror{data: m.data[:0]}
}

func (c *Context) load(b *block, offset int64, t prim.Type) uint64 {
	size := int64(t.Size())
	if b == nil || !b.mirror.holds(offset, size) {
		checkRange(b, offset, size)
		c.fetch(b, offset)
	}
	return prim.Load(t, b.mirror.data[offset-b.mirror.start:]).Bits
}

func (c *Context) fetch(b *block, offset int64) {
	c.flush(b)
	m := &b.mirror
	window := int64(pageBytes)
	if m.misses == 0 {
		window = firstFetchBytes
	} else if m.misses*pageBytes >= b.bytes {
		window = b.bytes
	}
	m.misses++
	start := offset - offset%window
	c.fill(b, start, min(window, b.bytes-start))
}

// Prefetch waits for the device by reading a small array, so that a later Read of it needs
// no second trip. It does nothing with any other value.
func (c *Context) Prefetch(v Value) error {
	b, size := v.slot.block, v.bytes()
	if b == nil || size == 0 || size > pageBytes || b.mirror.holds(0, size) {
		return nil
	}
	return c.guard(func() {
		c.flush(b)
		c.fill(b, 0, size)
	})
}

// fill makes a mirror that has been flushed hold a range.
func (c *Context) fill(b *block, start, size int64) {
	m := &b.mirror
	m.start, m.data = start, m.data[:0]
	data := slices.Grow(m.data, int(size))[:size]
	c.read(b, m.start, data)
	m.data = data
}

func (c *Context) store(b *block, offset int64, v prim.Value) {
	size := int64(v.Type.Size())
	checkRange(b, offset, size)
	c.beforeWrite(b, writeOfBytes(size))
	m := &b.mirror
	if m.holds(offset, size) {
		v.Append(m.data[:offset-m.start])
	} else {
		if offset != m.start+int64(len(m.data)) {
			c.flush(b)
			m.start, m.data = offset, m.data[:0]
		}
		m.data = v.Append(m.data)
	}
	at := offset - m.start
	if m.dirtyFrom == m.dirtyTo {
		m.dirtyFrom = at
	}
	m.dirtyFrom, m.dirtyTo = min(m.dirtyFrom, at), max(m.dirtyTo, at+size)
}

func (c *Context) flush(b *block) {
	if m := &b.mirror; m.dirtyFrom < m.dirtyTo {
		c.checkDevice(c.device.Write(b.buffer, m.start+m.dirtyFrom, m.data[m.dirtyFrom:m.dirtyTo]))
		m.dirtyFrom, m.dirtyTo = 0, 0
	}
}

// handOver returns the buffer of a block, if any, for work that may change it.
func (c *Context) handOver(b *block) backend.Buffer {
	if b == nil {
		return nil
	}
	c.flush(b)
	b.mirror.forget()
	return b.buffer
}

// read waits for the device. It never yields what a failed kernel left behind.
func (c *Context) read(b *block, offset int64, data []byte) {
	if c.counters.HostSyncs++; c.isWatched() {
		c.config.Watcher.Waited()
	}
	c.counters.queued = false
	c.pace.caughtUp()
	c.checkKernels()
	c.checkDevice(c.device.Read(b.buffer, offset, data))
}

func (c *Context) readInto(b *block, offset int64, data []byte) {
	if len(data) == 0 {
		return
	}
	checkRange(b, offset, int64(len(data)))
	c.flush(b)
	if m := &b.mirror; m.holds(offset, int64(len(data))) {
		copy(data, m.data[offset-m.start:])
	} else {
		c.read(b, offset, data)
	}
}

// checkRange keeps a bug in the compiler from reaching the driver. The program's own
// bounds checks come before any access.
func checkRange(b *block, offset, bytes int64) {
	if b == nil {
		panic("host code uses a block variable that points at nothing")
	}
	if offset < 0 || bytes < 0 || offset > b.bytes-bytes {
		panic(fmt.Sprintf("host code uses %d bytes at offset %d of a block of %d", bytes, offset, b.bytes))
	}
}
