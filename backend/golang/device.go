package golang

import (
	"errors"
	"fmt"

	"github.com/edsrzf/mmap-go"

	"github.com/futhgo/futhgo/backend"
)

type device struct {
	info backend.Info
	// mapped has the buffers that Close must give back.
	mapped map[*buffer]struct{}
	crew   crew
}

// A buffer that has been freed is empty, so that no access to it is in bounds.
type buffer struct{ data mmap.MMap }

func (b *buffer) Bytes() int64 { return int64(len(b.data)) }

// From leastMapped bytes on, a buffer comes from the operating system. Too large a one is then an
// error, where Go's heap would end the process, and the garbage collector does not wait for as much again.
const leastMapped = 1 << 20

func (d *device) Info() backend.Info { return d.info }

// Configure has nothing to do, as a kernel takes less time to assemble than to load.
func (*device) Configure(backend.Settings) {}

func (d *device) Alloc(bytes int64) (backend.Buffer, error) {
	switch {
	case bytes < leastMapped:
		return &buffer{make([]byte, bytes)}, nil
	case bytes > d.info.MaxBufferBytes:
		return nil, fmt.Errorf("%w: a buffer may have %d bytes, and not %d", backend.ErrOutOfMemory, d.info.MaxBufferBytes, bytes)
	}
	data, err := mmap.MapRegion(nil, int(bytes), mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("%w: allocating %d bytes: %w", backend.ErrOutOfMemory, bytes, err)
	}
	b := &buffer{data}
	d.mapped[b] = struct{}{}
	return b, nil
}

func (d *device) Free(freed backend.Buffer) {
	b := freed.(*buffer)
	if _, mapped := d.mapped[b]; mapped {
		_ = b.data.Unmap() // it fails only for memory that is not mapped
		delete(d.mapped, b)
	}
	b.data = nil
}

// part returns a range of a buffer.
func part(b backend.Buffer, offset, bytes int64) ([]byte, error) {
	if err := backend.CheckRange(b, offset, bytes); err != nil {
		return nil, err
	}
	return b.(*buffer).data[offset : offset+bytes], nil
}

func (*device) Write(to backend.Buffer, offset int64, data []byte) error {
	target, err := part(to, offset, int64(len(data)))
	copy(target, data)
	return err
}

func (*device) Map(b backend.Buffer) ([]byte, error) { return part(b, 0, b.Bytes()) }

func (*device) Unmap(backend.Buffer, []byte) error { return nil }

func (*device) Read(from backend.Buffer, offset int64, data []byte) error {
	origin, err := part(from, offset, int64(len(data)))
	copy(data, origin)
	return err
}

func (*device) Copy(to backend.Buffer, toOffset int64, from backend.Buffer, fromOffset, bytes int64) error {
	target, toErr := part(to, toOffset, bytes)
	origin, fromErr := part(from, fromOffset, bytes)
	copy(target, origin)
	return errors.Join(toErr, fromErr)
}

func (*device) Wait() error { return nil }

func (d *device) Close() error {
	for b := range d.mapped {
		d.Free(b)
	}
	return nil
}
