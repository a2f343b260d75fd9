//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
)

// stagingBytes is the size of the pieces in which a large transfer is staged.
const stagingBytes = 8 << 20

// locate returns where a range of the buffer starts in its block.
func (b *buffer) locate(offset, bytes int64) (int64, error) {
	return b.span.offset + offset, backend.CheckRange(b, offset, bytes)
}

// Write waits only if data is large, and the buffer is in use or cannot be mapped.
func (d *device) Write(to backend.Buffer, offset int64, data []byte) error {
	b := to.(*buffer)
	at, err := b.locate(offset, int64(len(data)))
	if err != nil || len(data) == 0 {
		return err
	}
	direct := b.block.mapped != nil
	if len(data) <= scratchBytes && (!direct || d.queue.inUse(b)) {
		return d.queueWrite(b, at, data)
	}
	if !direct {
		return d.inPieces(offset, data, func(offset int64, piece []byte) error {
			copy(d.staging.block.mapped, piece)
			return cmp.Or(d.Copy(b, offset, d.staging, 0, int64(len(piece))), d.Wait())
		})
	}
	memory, err := d.Map(b)
	if err == nil {
		copy(memory[offset:], data)
	}
	return err
}

func (d *device) Map(of backend.Buffer) (memory []byte, err error) {
	b := of.(*buffer)
	if b.block.mapped == nil {
		return nil, nil
	}
	if d.queue.inUse(b) {
		err = d.Wait()
	}
	return b.block.mapped[b.span.offset:][:b.Bytes()], err
}

func (*device) Unmap(backend.Buffer, []byte) error { return nil }

func (d *device) queueWrite(to *buffer, at int64, data []byte) error {
	q, bytes := &d.queue, int64(len(data))
	commands, scratch, err := q.begin(bytes)
	if err != nil {
		return err
	}
	copy(q.scratch.mapped[scratch:], data)
	q.use(to)
	shim.Copy(commands, to.block.handle, at, q.scratch.handle, scratch, bytes)
	return q.end(bytes / 4)
}

func (d *device) Read(from backend.Buffer, offset int64, data []byte) error {
	b := from.(*buffer)
	at, err := b.locate(offset, int64(len(data)))
	if err != nil {
		return err
	}
	if b.block.mapped == nil && len(data) > 0 {
		return d.inPieces(offset, data, func(offset int64, piece []byte) error {
			return cmp.Or(d.Copy(d.staging, 0, b, offset, int64(len(piece))), d.Read(d.staging, 0, piece))
		})
	}
	if err := d.Wait(); err != nil || len(data) == 0 {
		return err
	}
	copy(data, b.block.mapped[at:])
	return nil
}

// inPieces cuts a transfer into pieces that fit the staging buffer, through which move takes each.
func (d *device) inPieces(offset int64, data []byte, move func(offset int64, piece []byte) error) error {
	if d.staging == nil {
		host, err := d.memory.hostBlock(stagingBytes)
		if err != nil {
			return err
		}
		d.staging = &buffer{block: host, bytes: stagingBytes}
	}
	for piece := range slices.Chunk(data, stagingBytes) {
		if err := move(offset, piece); err != nil {
			return err
		}
		offset += stagingBytes
	}
	return nil
}

func (d *device) Copy(to backend.Buffer, toOffset int64, from backend.Buffer, fromOffset, bytes int64) error {
	target, source := to.(*buffer), from.(*buffer)
	toOffset, err := target.locate(toOffset, bytes)
	if err != nil {
		return err
	}
	fromOffset, err = source.locate(fromOffset, bytes)
	if err != nil || bytes == 0 {
		return err
	}
	commands, _, err := d.queue.begin(0)
	if err != nil {
		return err
	}
	d.queue.use(target)
	d.queue.use(source)
	shim.Copy(commands, target.block.handle, toOffset, source.block.handle, fromOffset, bytes)
	return d.queue.end(bytes / 4)
}
