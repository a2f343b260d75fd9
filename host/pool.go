package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
)

// A block is a device buffer and a count of the slots that point to it.
type block struct {
	pool   *pool
	buffer backend.Buffer
	bytes  int64
	holds  int
	mirror mirror
	// user is the statement that last allocated it, if one did.
	user  user
	state argumentState
}

// A user is an allocation in the program, during one call.
type user struct {
	stmt *imp.Alloc
	call int64
}

// A slot is the storage of a variable: the bits of a scalar, or a block.
type slot struct {
	bits  uint64
	block *block
}

// point is the only way in which a slot's block changes, and keeps the counts.
func (s *slot) point(b *block) {
	if b != nil {
		b.holds++
	}
	if old := s.block; old != nil {
		if old.holds--; old.holds == 0 {
			old.pool.takeBack(old)
		}
	}
	s.block = b
}

func (s *slot) assign(from slot) {
	s.bits = from.bits
	s.point(from.block)
}

// A pool keeps released blocks for reuse, since asking a driver for memory is slow
// and fresh pages are slower. The queue is in order, so a block can be handed out
// again while work on its old contents is still queued.
type pool struct {
	device   backend.Device
	maxBytes int64
	// idle is sorted by size.
	idle []*block
	// owned holds every block, so that close finds those that were never released.
	owned                map[*block]struct{}
	idleBytes, liveBytes atomic.Int64
	peakBytes            int64
	// highestBytes is like peakBytes, but is never reset.
	highestBytes int64
	// call numbers the calls of entry points.
	call int64
}

// When no idle block fits, the idle ones are given back if there are more than
// maxIdleBlocks, or if they hold more than both minIdleBytes and the most that was
// ever in use. Arrays that keep growing would otherwise pile up.
const (
	maxIdleBlocks = 512
	minIdleBytes  = 16 << 20
)

// A shortage is the refusal of an allocation by a device that is otherwise well.
type shortage string

func (s shortage) Error() string { return backend.ErrOutOfMemory.Error() + ": " + string(s) }

func (shortage) Unwrap() error { return backend.ErrOutOfMemory }

// allocate returns a block that nothing holds yet.
func (p *pool) allocate(bytes int64) (*block, error) { return p.allocateFor(nil, bytes) }

// allocateFor is allocate for a statement of the program.
func (p *pool) allocateFor(stmt *imp.Alloc, bytes int64) (*block, error) {
	if bytes > p.maxBytes {
		return nil, shortage(fmt.Sprintf("an array needs %d bytes, and the device's limit for one is %d", bytes, p.maxBytes))
	}
	bytes = max(8, (bytes+7)&^7)
	var b *block
	who := user{stmt, p.call}
	if i := p.suitable(who, bytes); i >= 0 {
		b = p.idle[i]
		p.idle = slices.Delete(p.idle, i, i+1)
		p.idleBytes.Add(-b.bytes)
	} else {
		buffer, err := p.fresh(bytes)
		if err != nil {
			return nil, err
		}
		b = &block{pool: p, buffer: buffer, bytes: bytes}
		if p.owned == nil {
			p.owned = map[*block]struct{}{}
		}
		p.owned[b] = struct{}{}
	}
	b.user = who
	p.liveBytes.Add(b.bytes)
	p.peakBytes = max(p.peakBytes, p.liveBytes.Load())
	p.highestBytes = max(p.highestBytes, p.liveBytes.Load())
	return b, nil
}

// suitable returns an idle block that is little larger than needed, or -1. Failing that
// a statement takes back its own, so that a loop whose arrays shrink does not leave one
// of every size. Any other would keep a large block from the array that needs it.
func (p *pool) suitable(who user, bytes int64) int {
	first := p.firstIdle(bytes)
	if first < len(p.idle) && p.idle[first].bytes <= bytes+bytes/4+64 {
		return first
	}
	if own := slices.IndexFunc(p.idle[first:], func(b *block) bool { return b.user == who }); own >= 0 && who.stmt != nil {
		return first + own
	}
	return -1
}

func (p *pool) firstIdle(atLeast int64) int {
	i, _ := slices.BinarySearchFunc(p.idle, atLeast, func(b *block, bytes int64) int { return cmp.Compare(b.bytes, bytes) })
	return i
}

func (p *pool) fresh(bytes int64) (backend.Buffer, error) {
	if len(p.idle) > maxIdleBlocks || p.idleBytes.Load() > max(minIdleBytes, p.highestBytes) {
		p.drain()
	}
	buffer, err := p.device.Alloc(bytes)
	if errors.Is(err, backend.ErrOutOfMemory) {
		p.drain()
		if err := p.device.Wait(); err != nil { // a freed buffer lasts until the queue is done with it
			return nil, err
		}
		buffer, err = p.device.Alloc(bytes)
	}
	if errors.Is(err, backend.ErrOutOfMemory) {
		return nil, shortage(fmt.Sprintf("an array needs %d bytes, and %d are in use", bytes, p.liveBytes.Load()))
	}
	return buffer, err
}

func (p *pool) takeBack(b *block) {
	b.mirror.forget()
	p.liveBytes.Add(-b.bytes)
	p.idleBytes.Add(b.bytes)
	p.idle = slices.Insert(p.idle, p.firstIdle(b.bytes), b)
}

func (p *pool) drain() {
	for _, b := range p.idle {
		p.device.Free(b.buffer)
		delete(p.owned, b)
	}
	p.idle = nil
	p.idleBytes.Store(0)
}

func (p *pool) close() {
	for b := range p.owned {
		p.device.Free(b.buffer)
	}
	p.owned, p.idle = nil, nil
	p.idleBytes.Store(0)
	p.liveBytes.Store(0)
}
