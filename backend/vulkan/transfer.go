//go:build cgo

package vulkan

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/shim"
)

// stagingBytes is the size of the pieces in which a large transfer is staged.
const stagingBytes = 8 << 20

// locate returns where a range of the buffer starts in its block. The check
// matters: the driver would not notice a range that strays into a neighbour.
func (b *buffer) locate(offset, bytes int64) (int64, error) {
	if offset < 0 || bytes < 0 || bytes > b.bytes-offset {
		return 0, fmt.Errorf("%d bytes at offset %d are outside a buffer of %d", bytes, offset, b.bytes)
	}
	return b.span.offset + offset, nil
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
		return d.stageWrite(b.block, at, data)
	}
	if d.queue.inUse(b) {
		if err := d.Wait(); err != nil {
			return err
		}
	}
	copy(b.block.mapped[at:], data)
	return nil
}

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

func (d *device) stageWrite(to *block, at int64, data []byte) error {
	if err := d.needStaging(); err != nil {
		return err
	}
	for piece := range slices.Chunk(data, stagingBytes) {
		copy(d.staging.mapped, piece)
		if err := d.copyAndWait(to, at, d.staging, 0, int64(len(piece))); err != nil {
			return err
		}
		at += stagingBytes
	}
	return nil
}

func (d *device) Read(from backend.Buffer, offset int64, data []byte) error {
	b := from.(*buffer)
	at, err := b.locate(offset, int64(len(data)))
	if err != nil {
		return err
	}
	if b.block.mapped == nil && len(data) > 0 {
		return d.stageRead(b.block, at, data)
	}
	if err := d.Wait(); err != nil || len(data) == 0 {
		return err
	}
	copy(data, b.block.mapped[at:])
	return nil
}

func (d *device) stageRead(from *block, at int64, data []byte) error {
	if err := d.needStaging(); err != nil {
		return err
	}
	for piece := range slices.Chunk(data, stagingBytes) {
		if err := d.copyAndWait(d.staging, 0, from, at, int64(len(piece))); err != nil {
			return err
		}
		copy(piece, d.staging.mapped)
		at += stagingBytes
	}
	return nil
}

func (d *device) needStaging() (err error) {
	if d.staging == nil {
		d.staging, err = d.memory.hostBlock(stagingBytes)
	}
	return err
}

func (d *device) copyAndWait(to *block, toOffset int64, from *block, fromOffset, bytes int64) error {
	commands, _, err := d.queue.begin(0)
	if err != nil {
		return err
	}
	shim.Copy(commands, to.handle, toOffset, from.handle, fromOffset, bytes)
	if err := d.queue.end(0); err != nil {
		return err
	}
	return d.Wait()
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
